import type { Mode } from "../records/settings.ts";
import type { WeightPrior } from "../maths/streamed-regression.ts";

/** The bank-wide quantities that make up a learner's ability on an item. Those before `drift` add to its mean. */
export const enum Effect {
  /** Where learners start. The scale sets that, so this is always 0, but the others are learned net of it. */
  level,
  /** Logits gained for each unit of ln(1 + responses / 10). */
  practiceGain,
  /** Logits gained for each 100 responses. */
  steadyGain,
  /** Logits gained on a topic for each unit of ln(1 + responses on it). */
  topicGain,
  /** Memory of the item itself: having seen it, how often, how lately in time and in responses, and how it went. */
  seen,
  repeats,
  recency,
  proximity,
  recall,
  recentRecall,
  /** The variance that a response adds to overall ability. */
  drift,
  formVariance,
  topicVariance,
  /** The chance of a lucky answer, as a share of one in the number of options. */
  guessing,
  count,
}

export const MEAN_EFFECTS = Effect.drift;
const MIN_TOPIC_VARIANCE = 0.01;

/** Most effects are off until the data show them, as noise in one would move the whole scale. */
const threshold = 2.5;
const gain: WeightPrior = { mean: 0, sd: 0.3, low: -3, high: 3, threshold };
const memory: WeightPrior = { mean: 0, sd: 1, low: -8, high: 8, threshold };
const off: WeightPrior = { mean: 0, sd: 1, low: 0, high: 0 };

const PRACTICE: readonly WeightPrior[] = [
  off,
  gain,
  { mean: 0, sd: 0.1, low: -1, high: 3, threshold },
  gain,
  memory,
  memory,
  memory,
  memory,
  memory,
  memory,
  { mean: 0.001, sd: 0.002, low: 0, high: 0.05, threshold },
  { mean: 0.05, sd: 0.1, low: 0, high: 2, threshold },
  { mean: 0.25, sd: 0.2, low: MIN_TOPIC_VARIANCE, high: 3 },
  { mean: 0, sd: 1, low: 0, high: 1, threshold, latchesAt: 0.5 },
];

const ASSESSMENT = PRACTICE.map((prior, effect) => (effect <= Effect.drift ? off : prior));

/** What is believed of each effect before any data. In an assessment nobody learns. */
export function effectPriors(mode: Mode): readonly WeightPrior[] {
  return mode === "practice" ? PRACTICE : ASSESSMENT;
}
