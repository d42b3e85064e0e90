import { mean } from "../../maths/statistics.ts";
import type { TraceFeatures } from "../features/item-features.ts";
import { tokenCount } from "../features/process.ts";
import { metricsOf, type Metrics } from "../predictors/metrics.ts";
import { foldsOf, holdOut, splits, type Folded, type Method, type ScoredInFold } from "./cross-validate.ts";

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
