/** The sample that a predictor is trained on, and what its held-out errors say: whether it beats the mean, and its sd. */
import { mean, sum, weightedMean } from "../../maths/statistics.ts";
import { InputError } from "../../records/input-error.ts";
import { FEATURES_VERSION, isReadable } from "../features/item-features.ts";
import { SKILL } from "../tuning.ts";
import { fixedShuffle, heldOutSets, type Example } from "./example.ts";
import { metricsOf } from "./metrics.ts";

/** An example with both `variance` and `weight` set, and the two combined as its `precision` in any average. */
export interface WeightedExample extends Example {
  variance: number;
  weight: number;
  precision: number;
}

/** Fewer items, or fewer groups, cannot show skill. */
export const LEAST_ITEMS = 20;
export const LEAST_GROUPS = 5;

/** Kish's effective sample size, and no more than the number of groups. */
function effectiveSize(cases: readonly WeightedExample[]): number {
  const precisions = cases.map(({ precision }) => precision);
  return Math.min(sum(precisions) / weightedMean(precisions, precisions), heldOutSets(cases).length);
}

export function canValidate(cases: readonly Example[]): boolean {
  return cases.length >= LEAST_ITEMS && heldOutSets(cases).length >= LEAST_GROUPS;
}

export function beatsMean(cases: readonly WeightedExample[], predictions: readonly number[]): boolean {
  const { r2 } = metricsOf(
    cases.map(({ target, precision }, at) => ({ target, weight: precision, mean: predictions[at] })),
  );
  return -Math.log(1 - r2) > SKILL.leastGain + SKILL.leastEvidence / effectiveSize(cases);
}

/** The sd of the true difficulty about the predictions: their error, less the targets' own, widened for a small sample. */
export function errorSd(cases: readonly WeightedExample[], predictions: readonly number[]): number {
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

/** The sample's traces may hold this many characters of packed words for each item of the cap. */
const WORDS_PER_ITEM = 5000;

function check({ features, target, variance = 0, weight = 1 }: Example): void {
  if (features.version !== FEATURES_VERSION)
    throw new InputError("Some features are another version's. Make them again.");
  if (!Number.isFinite(target + variance + weight) || variance < 0 || weight < 0) {
    throw new InputError("A target, variance and weight must be finite, and the last two not negative.");
  }
}

/** The variance τ² of the targets without their measurement error v: the maximum likelihood fixed point, weighted by (τ² + v)⁻². */
function trueVariance(measured: readonly { target: number; variance: number }[]): number {
  const targets = measured.map(({ target }) => target);
  let precisions = targets.map(() => 1);
  let spread = 0;
  for (let step = 0; step < 10; step++) {
    const centre = weightedMean(targets, precisions);
    const weights = precisions.map((precision) => precision ** 2);
    const seen = weightedMean(
      targets.map((target) => (target - centre) ** 2),
      weights,
    );
    spread = Math.max(
      seen -
        weightedMean(
          measured.map(({ variance }) => variance),
          weights,
        ),
      seen / 10,
    );
    if (spread === 0) break;
    precisions = measured.map(({ variance }) => spread / (spread + variance));
  }
  return spread;
}

/**
 * The best measured examples, at most `cap` and fewer if their traces are very long, in a fixed random order.
 * `index` is each one's place among `examples`. Those with no weight, or with no text, trace or rating, are left out.
 */
export function drawSample(examples: readonly Example[], cap: number): (WeightedExample & { index: number })[] {
  examples.forEach(check);
  const usable = examples
    .map((example, index) => ({
      ...example,
      variance: example.variance ?? 0,
      weight: example.weight ?? 1,
      index,
    }))
    .filter(({ weight }) => weight > 0);
  const meanWeight = mean(usable.map(({ weight }) => weight));
  // Taken to be what no predictor will explain.
  const unexplained = trueVariance(usable) / 2 || 1;
  const cases = usable.map((one) => {
    const weight = one.weight / meanWeight;
    return { ...one, weight, precision: 1 / (1 / weight + one.variance / unexplained) };
  });
  const readable = cases.filter(({ features }) => isReadable(features));
  let budget = cap * WORDS_PER_ITEM;
  const chosen = fixedShuffle(readable.length > 0 ? readable : cases)
    .sort((a, b) => b.precision - a.precision)
    .slice(0, cap)
    .filter(({ features }) => (budget -= features.traces.reduce((sum, { words }) => sum + words.length, 0)) >= 0);
  return fixedShuffle(chosen);
}
