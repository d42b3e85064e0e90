/** The bank-wide values that are learned as responses arrive, and not by the refit: times, and the forecast's weights. */
import { clamp } from "../../maths/clamp.ts";
import { solveRegression } from "../../maths/streamed-regression.ts";
import { type Hyperparameters, FEATURE_SUMS, initialValues, SUMS_WIDTH, sumsView } from "../hyperparameters.ts";
import { FEATURE_MEMORY, FEATURE_PRIOR, PRIOR_PACED, PRIOR_TIMED, TIME_MEMORY } from "../parameters.ts";

const START = initialValues("practice");

/** Adds a shard's sums to the bank's. Older sums fade, so that the n-th response weighs about n. */
export function addSums(total: Float64Array, sums: Float64Array): void {
  const [bank, added] = [sumsView().seek(total), sumsView().seek(sums).responses];
  if (sums.length !== SUMS_WIDTH || !(added > 0)) return;
  const before = bank.responses;
  const add = (from: number, to: number, longest: number): void => {
    const memory = Math.min(before + 1000, longest);
    const kept = memory / (memory + added);
    for (let at = from; at < to; at++) total[at] = kept * total[at] + sums[at];
  };
  add(0, FEATURE_SUMS, TIME_MEMORY);
  add(FEATURE_SUMS, SUMS_WIDTH, FEATURE_MEMORY);
  bank.responses = before + added;
}

/** The values that follow from the shards' sums. */
export function learnFromSums(total: Float64Array, values: Hyperparameters): Hyperparameters {
  const { paced, pace, timed, timeNoise, speeds } = sumsView().seek(total);
  return {
    ...values,
    pace: (pace + PRIOR_PACED * START.pace) / (paced + PRIOR_PACED),
    speedMean: speeds / (timed + PRIOR_TIMED),
    timeNoise: clamp((timeNoise + PRIOR_TIMED * START.timeNoise) / (timed + PRIOR_TIMED), 0.01, 4),
    featureWeights: solveRegression(total, FEATURE_SUMS, FEATURE_PRIOR, values.featureWeights),
  };
}
