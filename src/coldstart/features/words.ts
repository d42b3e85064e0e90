import { mix } from "../episodes/tokens.ts";
import { packSet, unpackSet } from "./packing.ts";
import { tokenHash } from "./surface.ts";

/** Words and pairs of words are hashed into this many buckets. */
export const WORD_BUCKETS = 1 << 15;
/** A text keeps its first so many distinct words and pairs, which bounds a record's size. */
const MOST_WORDS = 1024;

/** A sparse vector over the buckets. */
export interface Bag {
  buckets: number[];
  values: number[];
}

const used = new Uint8Array(WORD_BUCKETS);

/** Which words and pairs of words a text uses, packed. */
export function wordSet(tokens: readonly string[]): string {
  const buckets: number[] = [];
  const add = (hash: number): void => {
    const bucket = hash % WORD_BUCKETS;
    if (used[bucket] === 0) buckets.push(bucket);
    used[bucket] = 1;
  };
  for (let at = 0, previous = 0; at < tokens.length && buckets.length < MOST_WORDS; at++) {
    const hash = tokenHash(tokens[at]);
    add(hash);
    if (at > 0) add(mix(previous, hash));
    previous = hash;
  }
  for (const bucket of buckets) used[bucket] = 0;
  return packSet(buckets);
}

const sums = new Float64Array(WORD_BUCKETS);

/** The mean of the sets, each as a vector of unit length, so that one trace is an unbiased estimate of many. */
export function meanBag(sets: readonly string[]): Bag {
  const buckets: number[] = [];
  for (const members of sets.map(unpackSet)) {
    const value = 1 / (Math.sqrt(members.length) * sets.length);
    for (const bucket of members) {
      if (sums[bucket] === 0) buckets.push(bucket);
      sums[bucket] += value;
    }
  }
  const values = buckets.map((bucket) => sums[bucket]);
  for (const bucket of buckets) sums[bucket] = 0;
  return { buckets, values };
}
