import { type BankValues, CUE_SUMS, CUES, initialValues, Sum, SUMS_WIDTH } from "../bank-values.ts";
import { effectPriors } from "../effects.ts";
import { clamp } from "../../maths/clamp.ts";
import { solveRegression, type WeightPrior } from "../../maths/streamed-regression.ts";

const CUE_SD = 0.25;
const CUE_PRIORS: readonly WeightPrior[] = Array.from({ length: CUES }, () => ({
  mean: 0,
  sd: CUE_SD,
  low: -5,
  high: 5,
}));
/** The longest memories, in responses, so that an old bank still follows its learners. */
const EFFECT_MEMORY = 200_000;
const CUE_MEMORY = 12_000;
/** The starting pace counts for this many responses: it takes a class, not a few clickers, to show that a bank is quick. */
const PRIOR_PACED = 60;
const START = initialValues("practice");

/**
 * Adds a shard's sums to the bank's. Older sums fade, so that the n-th response weighs about n: the early ones were
 * made with poor estimates. The population's sums never fade, as they hold the scale still.
 */
export function addSums(total: Float64Array, sums: Float64Array): void {
  const added = sums[Sum.responses];
  if (sums.length !== SUMS_WIDTH || !(added > 0)) return;
  const add = (from: number, to: number, longest: number): void => {
    const memory = Math.min(total[Sum.responses] + 1000, longest);
    const kept = memory / (memory + added);
    for (let at = from; at < to; at++) total[at] = kept * total[at] + sums[at];
  };
  add(Sum.paced, CUE_SUMS, EFFECT_MEMORY);
  add(CUE_SUMS, SUMS_WIDTH, CUE_MEMORY);
  for (let at = 0; at < Sum.paced; at++) total[at] += sums[at];
}

/** The values that follow from the shards' sums. */
export function learnFromSums(total: Float64Array, values: BankValues): BankValues {
  return {
    ...values,
    pace: (total[Sum.pace] + PRIOR_PACED * START.pace) / (total[Sum.paced] + PRIOR_PACED),
    speedMean: total[Sum.speeds] / (total[Sum.timed] + 10),
    timeNoise: clamp((total[Sum.timeNoise] + 10 * START.timeNoise) / (total[Sum.timed] + 10), 0.01, 4),
    effects: solveRegression(total, Sum.effects, effectPriors(values.mode), values.effects),
    cueWeights: solveRegression(total, CUE_SUMS, CUE_PRIORS, values.cueWeights),
  };
}
