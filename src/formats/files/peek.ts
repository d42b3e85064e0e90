/** Reads from a stream until `enough` says so, and gives what was read together with the whole stream again. */
export async function peek<T>(
  stream: AsyncIterable<T>,
  enough: (head: T[]) => boolean,
): Promise<{ head: T[]; all: AsyncIterable<T> }> {
  const iterator = stream[Symbol.asyncIterator]();
  const head: T[] = [];
  while (head.length === 0 || !enough(head)) {
    const next = await iterator.next();
    if (next.done) break;
    head.push(next.value);
  }
  async function* all(): AsyncGenerator<T> {
    try {
      yield* head;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { head, all: all() };
}

/** For `peek`: whether the chunks hold at least `length` bytes or characters. */
export function atLeast(length: number): (head: { length: number }[]) => boolean {
  return (head) => head.reduce((sum, chunk) => sum + chunk.length, 0) >= length;
}
