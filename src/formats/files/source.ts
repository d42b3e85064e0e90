import type { Reading } from "./reading.ts";

export type Bytes = AsyncIterable<Uint8Array>;

/** A file to read, with the platform's own gunzip, which is several times quicker than any in JavaScript. */
export interface Source {
  bytes: Bytes;
  gunzip(bytes: Bytes): Bytes;
}

/** The most that is read from a format that has to be parsed whole: a JSON document, XML, a workbook. */
export const WHOLE_FILE_BYTES = 256 * 1024 * 1024;

/** Small pieces keep their rows in the young generation, where they cost nothing to collect. */
const PIECE_BYTES = 32 * 1024;

/** A file that was dropped on a page, or any other `Blob`. */
export function blobSource(blob: Blob): Source {
  return {
    bytes: chunksOf(blob.stream()),
    gunzip: () => chunksOf(blob.stream().pipeThrough(new DecompressionStream("gzip"))),
  };
}

// Safari cannot iterate a ReadableStream.
async function* chunksOf(stream: ReadableStream<Uint8Array>): Bytes {
  const reader = stream.getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
}

async function withSignature(bytes: Bytes): Promise<{ signature: string; bytes: Bytes }> {
  const { head, all } = await peek(bytes, atLeast(4));
  const first = head.flatMap((chunk) => [...chunk.subarray(0, 4)]);
  return { signature: String.fromCharCode(...first), bytes: all };
}

/** The file's bytes, gunzipped if need be, and whether they are a zip archive. */
export async function unpack(source: Source, reading: Reading): Promise<{ bytes: Bytes; zip: boolean }> {
  async function* gunzipped(packed: Bytes): Bytes {
    try {
      yield* source.gunzip(packed);
    } catch (error) {
      throw reading.fault(`cannot be gunzipped (${(error as Error).message}). It is damaged or cut short.`);
    }
  }
  let { signature, bytes } = await withSignature(source.bytes);
  if (signature.startsWith("\x1f\x8b")) ({ signature, bytes } = await withSignature(gunzipped(bytes)));
  if (signature.startsWith("\xd0\xcf\x11\xe0"))
    throw reading.fault("is an old or password-protected Excel workbook. Save it as .xlsx or CSV, with no password.");
  return { bytes, zip: signature.startsWith("PK\x03\x04") };
}

export async function* decode(bytes: Bytes | Uint8Array[], reading: Reading): AsyncIterable<string> {
  const { encoding = "UTF-8" } = reading.options;
  const decoder = new TextDecoder(encoding, { fatal: true });
  const text = (piece?: Uint8Array): string => {
    try {
      return decoder.decode(piece, { stream: piece !== undefined });
    } catch {
      throw reading.fault(
        `is not ${encoding} text. Save it as UTF-8, or pass --encoding, such as windows-1252 or utf-16.`,
      );
    }
  };
  for await (const chunk of bytes)
    for (let start = 0; start < chunk.length; start += PIECE_BYTES)
      yield text(chunk.subarray(start, start + PIECE_BYTES));
  yield text();
}

/** All the chunks of a file that has to be parsed whole. */
export async function whole<T extends { length: number }>(chunks: AsyncIterable<T>, reading: Reading): Promise<T[]> {
  const all: T[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    all.push(chunk);
    length += chunk.length;
    if (length > WHOLE_FILE_BYTES) throw tooLarge(reading);
  }
  return all;
}

export function tooLarge(reading: Reading): Error {
  const limit = `${WHOLE_FILE_BYTES / 2 ** 20} MB`;
  return reading.fault(`holds over ${limit} that must be read at once. Split it, or use CSV or JSON Lines.`);
}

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
