/** What held-out errors say: whether a predictor beats the mean, and how wide its sd must be. */
import { sum, weightedMean } from "../../maths/statistics.ts";
import { heldOutSets, type Example } from "./example.ts";
import { metricsOf } from "./metrics.ts";

/** An example with both `variance` and `weight` set, and the two combined as its `precision` in any average. */
export interface Case extends Example {
  variance: number;
  weight: number;
  precision: number;
}

/** Fewer items, or fewer groups, cannot show skill. */
export const LEAST_ITEMS = 20;
export const LEAST_GROUPS = 5;
/** Twice the log likelihood ratio by which held-out predictions must beat the mean. */
const LEAST_EVIDENCE = 5;
/** And for each item, as an R² below this is of no use however certain. */
const LEAST_GAIN = 0.015;

/** Kish's effective sample size, and no more than the number of groups. */
function effectiveSize(cases: readonly Case[]): number {
  const precisions = cases.map(({ precision }) => precision);
  return Math.min(sum(precisions) / weightedMean(precisions, precisions), heldOutSets(cases).length);
}

export function canValidate(cases: readonly Example[]): boolean {
  return cases.length >= LEAST_ITEMS && heldOutSets(cases).length >= LEAST_GROUPS;
}

export function beatsMean(cases: readonly Case[], predictions: readonly number[]): boolean {
  const { r2 } = metricsOf(
    cases.map(({ target, precision }, at) => ({ target, weight: precision, mean: predictions[at] })),
  );
  return -Math.log(1 - r2) > LEAST_GAIN + LEAST_EVIDENCE / effectiveSize(cases);
}

/** The sd of the true difficulty about the predictions: their error, less the targets' own, widened for a small sample. */
export function errorSd(cases: readonly Case[], predictions: readonly number[]): number {
  const precisions = cases.map(({ precision }) => precision);
  const error = weightedMean(
    cases.map(({ target }, at) => (target - predictions[at]) ** 2),
    precisions,
  );
  const measurement = weightedMean(
    cases.map(({ variance }) => variance),
    precisions,
  );
  // The subtraction is noisy when the targets are, so it may remove only so much.
  return Math.sqrt(Math.max(error - measurement, error / 4, 1e-18) * (1 + 3 / effectiveSize(cases)));
}
