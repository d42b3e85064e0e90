/** The start of a list, without reading the pages after it. */
export async function firstOf<Entry>(entries: AsyncIterable<Entry>, most: number): Promise<Entry[]> {
  const first: Entry[] = [];
  for await (const entry of entries) if (first.push(entry) === most) break;
  return first;
}
