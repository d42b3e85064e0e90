import { ByteTable, type ByteMap } from "./files/byte-table.ts";
import { hash53 } from "../records/hash.ts";
import type { LearnerResponse } from "../records/response.ts";

const MOST_IN_A_BYTE = 255;

const setBit = (bits: number, bit: number): number => bits | bit;
const addOne = (count: number): number => Math.min(count + 1, MOST_IN_A_BYTE);

function keyOf(seed: number, learner: string, at: string | undefined): number {
  const key = hash53(learner, seed);
  return at === undefined ? key : hash53(at, key);
}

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
export function numberRepeats(
  newTable = (): ByteMap => new ByteTable(),
): <T extends LearnerResponse>(batch: T[]) => T[] {
  // Eight neighbouring items share an entry, one bit each, which makes a test that everyone sits cost a byte a response.
  const seen = newTable();
  const repeats = newTable();
  const manyRepeats = new Map<number, number>();
  // By hash, as a key cut from the file's text would keep its whole chunk in memory.
  const items = new Map<number, { group: number; bit: number }>();

  function occurrence({ learner, item, at }: LearnerResponse): number {
    const itemHash = hash53(item);
    let place = items.get(itemHash);
    if (!place) items.set(itemHash, (place = { group: hash53(String(items.size >>> 3)), bit: 1 << (items.size & 7) }));
    if (!(seen.update(keyOf(place.group, learner, at), setBit, place.bit) & place.bit)) return 1;
    const key = keyOf(itemHash, learner, at);
    const earlier = repeats.update(key, addOne, 0);
    if (earlier < MOST_IN_A_BYTE) return earlier + 2;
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
