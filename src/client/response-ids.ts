type Fields = { id?: string | null; at?: string | null };

/** By the caller's own objects, so that sending them again after a call has thrown carries the same ids. */
const unacknowledged = new WeakMap<Fields, string[]>();

/** Not randomUUID, which browsers withhold from pages served over plain HTTP. */
export function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(3)), (word) => word.toString(36)).join("-");
}

/** Gives an id to each response that has neither an id nor a time, and keeps it until `send` has succeeded. */
export async function withIds<Entry extends Fields, Reply>(
  responses: Entry[],
  send: (identified: Entry[]) => Promise<Reply>,
): Promise<Reply> {
  const given: [Entry, string][] = [];
  const identified = responses.map((response) => {
    if ((response.id ?? response.at ?? null) !== null) return response;
    const id = unacknowledged.get(response)?.shift() ?? newId();
    given.push([response, id]);
    return { ...response, id };
  });
  try {
    return await send(identified);
  } catch (error) {
    for (const [response, id] of given)
      (unacknowledged.get(response) ?? unacknowledged.set(response, []).get(response)!).push(id);
    throw error;
  }
}
