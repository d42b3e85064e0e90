import { InputError, type Place } from "../../records/input-error.ts";
import type { ItemFeatures } from "../features/item-features.ts";
import { dealFolds, heldOutSets, type Example } from "../predictors/example.ts";
import type { Scored } from "../predictors/metrics.ts";

export interface Folded extends Example {
  fold: number;
}

export type Guess = Pick<Scored, "mean" | "sd" | "level">;
/** Learns from examples, and gives a function that judges other items by their features alone. */
export type Method = (training: readonly Example[]) => (items: readonly ItemFeatures[]) => Guess[];
export type ScoredInFold = Scored & { fold: number };

/** Each item's own fold where it has one, and otherwise one dealt to it. A group takes the first fold named in it. */
export function assignFolds(
  items: readonly { group?: string; fold?: number }[],
  count: number,
  place?: Place,
): number[] {
  const named = [...new Set(items.flatMap(({ fold }) => fold ?? []))].sort((a, b) => a - b);
  const folds = dealFolds(items, named.length > 1 ? named.length : count).map((fold) =>
    named.length > 1 ? named[fold] : fold,
  );
  for (const set of named.length > 1 ? heldOutSets(items) : []) {
    const own = set.map((at) => items[at].fold).find((fold) => fold !== undefined);
    for (const at of set) folds[at] = own ?? folds[at];
  }
  if (new Set(folds).size < 2)
    throw new InputError("all the items fall in one fold. Give more items, or more groups.", place);
  return folds;
}

export const foldsOf = (examples: readonly { fold: number }[]): number[] =>
  [...new Set(examples.map(({ fold }) => fold))].sort((a, b) => a - b);

/** For each fold, the examples outside it and those in it. */
export function splits<T extends { fold: number }>(examples: readonly T[]): { training: T[]; test: T[] }[] {
  return foldsOf(examples).map((held) => ({
    training: examples.filter(({ fold }) => fold !== held),
    test: examples.filter(({ fold }) => fold === held),
  }));
}

/** The predictions for one fold, by the method fitted to the others. */
export function holdOut(examples: readonly Folded[], method: Method, held: number): ScoredInFold[] {
  const test = examples.filter(({ fold }) => fold === held);
  const guesses = method(examples.filter(({ fold }) => fold !== held))(test.map(({ features }) => features));
  return test.map(({ target, variance, fold }, at) => ({ target, variance, fold, ...guesses[at] }));
}
