import { mean, weightedMean } from "../../maths/statistics.ts";
import { InputError } from "../../records/input-error.ts";
import { FEATURES_VERSION, isReadable } from "../features/item-features.ts";
import { fixedShuffle, type Example } from "./example.ts";
import type { Case } from "./validation.ts";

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
export function drawSample(examples: readonly Example[], cap: number): (Case & { index: number })[] {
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
