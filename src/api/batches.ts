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
