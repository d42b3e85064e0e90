import { LIMITS } from "../records/limits.ts";

/** Even at three bytes a character, a batch of this size and one more item are inside the limit on a body. */
const MOST_CHARACTERS = 3_000_000;

/** Cuts records into batches that one request can carry. `size` is about a record's length as JSON. */
export function* batches<Entry>(
  records: readonly Entry[],
  size: (record: Entry) => number = () => 0,
): Generator<Entry[]> {
  for (let start = 0, end = 0; start < records.length; start = end) {
    for (let characters = 0; end < records.length && end - start < LIMITS.batch && characters < MOST_CHARACTERS; end++)
      characters += size(records[end]);
    yield records.slice(start, end);
  }
}

/** How long a `Retry-After` header, which is a number of seconds or a date, asks to wait. */
export function retryAfterMs(headers: Headers, now: number): number | undefined {
  const header = headers.get("retry-after");
  if (!header) return undefined;
  const wait = Number.isNaN(Number(header)) ? Date.parse(header) - now : Number(header) * 1000;
  return Number.isFinite(wait) ? Math.max(wait, 0) : undefined;
}
