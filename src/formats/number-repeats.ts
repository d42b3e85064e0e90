import { ByteTable } from "./files/byte-table.ts";
import { hashNumber, hashText } from "./files/hash.ts";
import type { LearnerResponse } from "./response.ts";

const MOST_IN_A_BYTE = 255;

const setBit = (bits: number, bit: number): number => bits | bit;
const addOne = (count: number): number => Math.min(count + 1, MOST_IN_A_BYTE);
const joined = (low: number, high: number): number => (high >>> 11) * 2 ** 32 + (low >>> 0);

/**
 * Makes a function that gives one file's responses, batch by batch and in place, what they need to be imported twice
 * and counted once. It depends only on the order of one learner's responses to one item, so a longer export of the same
 * log, or one sorted by learner, item or time, is numbered alike.
 *
 * - A response with an `id` is left alone.
 * - With neither `id` nor `at`, a learner's nth response to an item gets the id `#n`.
 * - With `at` alone it stays without an id, so that it matches the same response sent live under any id. Only a second
 *   or later one at the same moment gets an id, `#n@at`, as it would otherwise be taken for the first.
 *
 * Keys are kept as hashes. Should two collide, a response gets a higher number than it needed, and none is lost.
 */
export function numberRepeats(): <T extends LearnerResponse>(batch: T[]) => T[] {
  // Eight neighbouring items share an entry, one bit each, which makes a test that everyone sits cost a byte a response.
  const seen = new ByteTable();
  const repeats = new ByteTable();
  const manyRepeats = new Map<number, number>();
  const items = new Map<number, number>();

  function occurrence({ learner, item, at }: LearnerResponse): number {
    const itemHash = joined(hashText(item, 1), hashText(item, 2));
    let index = items.get(itemHash);
    if (index === undefined) items.set(itemHash, (index = items.size));
    const low = hashText(at ?? "", hashText(learner, 3));
    const high = hashText(at ?? "", hashText(learner, 4));
    const bit = 1 << (index & 7);
    if (!(seen.update(hashNumber(index >>> 3, low), hashNumber(index >>> 3, high), setBit, bit) & bit)) return 1;
    const earlier = repeats.update(hashNumber(index, low), hashNumber(index, high), addOne, 0);
    if (earlier < MOST_IN_A_BYTE) return earlier + 2;
    const key = joined(hashNumber(index, low), hashNumber(index, high));
    const count = (manyRepeats.get(key) ?? MOST_IN_A_BYTE + 1) + 1;
    manyRepeats.set(key, count);
    return count;
  }

  return (batch) => {
    for (const response of batch) {
      if (response.id !== undefined) continue;
      const n = occurrence(response);
      if (response.at === undefined) response.id = `#${n}`;
      else if (n > 1) response.id = `#${n}@${response.at}`;
    }
    return batch;
  };
}
