/** Folds, and scoring a method on each fold after fitting it to the others. */
import { mean } from "../../maths/statistics.ts";
import { InputError, type Place } from "../../records/input-error.ts";
import type { ItemFeatures, TraceFeatures } from "../features/item-features.ts";
import { tokenCount } from "../features/process.ts";
import { dealFolds, heldOutSets, type Example } from "../predictors/example.ts";
import { metricsOf, type Metrics, type Scored } from "../predictors/metrics.ts";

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

/** One row of an evaluation: a method, and which of each item's traces it may read. */
export interface Trial {
  section: string;
  name: string;
  method: Method;
  keep?: (traces: TraceFeatures[]) => TraceFeatures[];
  /** Hides the items' ratings. */
  unrated?: boolean;
}

export interface TrialResult extends Metrics {
  section: string;
  name: string;
  /** Trace tokens read, for the mean item. */
  tokens: number;
  folds: (Metrics & { fold: number })[];
}

function asSeen(examples: readonly Folded[], { keep, unrated }: Trial): Folded[] {
  return examples.map(({ features, ...rest }) => ({
    ...rest,
    features: {
      ...features,
      traces: keep?.(features.traces) ?? features.traces,
      ratings: unrated ? undefined : features.ratings,
    },
  }));
}

export function scoreFold(examples: readonly Folded[], trial: Trial, fold: number): ScoredInFold[] {
  return holdOut(asSeen(examples, trial), trial.method, fold);
}

/** `scored` holds every fold's predictions. */
export function trialResult(examples: readonly Folded[], trial: Trial, scored: ScoredInFold[]): TrialResult {
  const { section, name } = trial;
  const kept = asSeen(examples, trial);
  return {
    section,
    name,
    tokens: Math.round(
      mean(kept.map(({ features }) => features.traces.reduce((sum, trace) => sum + tokenCount(trace), 0))),
    ),
    ...metricsOf(scored),
    folds: splits(scored).map(({ test }) => ({ fold: test[0].fold, ...metricsOf(test) })),
  };
}

export function runTrial(examples: readonly Folded[], trial: Trial): TrialResult {
  return trialResult(
    examples,
    trial,
    foldsOf(examples).flatMap((fold) => scoreFold(examples, trial, fold)),
  );
}
