import { mean } from "../../maths/moments.ts";
import type { TraceFeatures } from "../features/item-features.ts";
import { tokenCount } from "../features/process.ts";
import { metricsOf, type Metrics } from "../predictors/metrics.ts";
import { crossValidate, splits, type Folded, type Method } from "./cross-validate.ts";

/** One row of an evaluation: a method, and which of each item's traces it may read. */
export interface Trial {
  section: string;
  name: string;
  method: Method;
  keep?: (traces: TraceFeatures[]) => TraceFeatures[];
}

export interface TrialResult extends Metrics {
  section: string;
  name: string;
  /** Trace tokens read, for the mean item. */
  tokens: number;
  folds: (Metrics & { fold: number })[];
}

export function runTrial(examples: readonly Folded[], { section, name, method, keep }: Trial): TrialResult {
  const kept = examples.map(({ features, ...rest }) => ({
    ...rest,
    features: { ...features, traces: keep ? keep(features.traces) : features.traces },
  }));
  const scored = crossValidate(kept, method);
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
