import { randomLcg } from "d3-random";
import { shuffled } from "../../maths/random.ts";
import type { ItemFeatures } from "../features/item-features.ts";

/** An item to learn from. */
export interface Example {
  features: ItemFeatures;
  /** Its difficulty. Levels are easy 0, medium 1 and hard 2. */
  target: number;
  /** The variance of the target's own measurement error, such as the square of an estimate's sd. 0 by default. */
  variance?: number;
  /** How much it counts beside the others. 1 by default. */
  weight?: number;
  /** Items of one group are always held out together. */
  group?: string;
  /** Its place in the order of submission. With it, a model learns how difficulty moves along a course. */
  position?: number;
}

/** The same order on every run, so that training is repeatable. */
export const fixedShuffle = <T>(values: Iterable<T>): T[] => shuffled(values, randomLcg(0.5));

/** The positions of the examples that are held out together: a group, or an item with no group. */
export function heldOutSets(examples: readonly { group?: string }[]): number[][] {
  const sets = new Map<string | number, number[]>();
  examples.forEach(({ group }, at) => {
    const key = group ?? at;
    if (sets.has(key)) sets.get(key)!.push(at);
    else sets.set(key, [at]);
  });
  return [...sets.values()];
}

/** Deals the examples into folds of nearly equal size, keeping groups whole. Gives each example's fold. */
export function dealFolds(examples: readonly { group?: string }[], folds: number): number[] {
  const sizes = Array<number>(folds).fill(0);
  const result = Array<number>(examples.length);
  for (const set of fixedShuffle(heldOutSets(examples)).sort((a, b) => b.length - a.length)) {
    const fold = sizes.indexOf(Math.min(...sizes));
    sizes[fold] += set.length;
    for (const at of set) result[at] = fold;
  }
  return result;
}
