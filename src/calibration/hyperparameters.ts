import type { Mode } from "../records/settings.ts";
import { layout } from "./codec/view.ts";
import { type Effects, initialEffects } from "./effects.ts";
import { regressionWidth } from "../maths/streamed-regression.ts";

/**
 * Bank-wide quantities. Plain JSON: the bank learns them and leases them to its shards.
 *
 * Learners and item states are stored on a working scale, on which the typical item has slope 1.
 * The bank's scale, which users see, is (working − origin) / unit. Moving it rewrites no stored belief.
 */
export interface Hyperparameters {
  mode: Mode;
  origin: number;
  unit: number;
  /** The variances, on the bank's scale, of its zero and of its unit. */
  originVariance: number;
  unitVariance: number;
  /** A new learner, on the working scale. */
  learnerMean: number;
  learnerSd: number;
  /** How many learners the latest refit read. */
  learners: number;
  /** The difficulty of an item of which nothing is known, on the bank's scale. */
  difficultyMean: number;
  difficultySd: number;
  /** The sd of items' log discriminations. */
  discriminationSd: number;
  /** Whether any answered item has a topic, and whether any response has had a usable time. */
  topical: boolean;
  timed: boolean;
  /** The mean and the sd, over items, of the typical ln(seconds). */
  slownessMean: number;
  slownessSd: number;
  /** Learners' mean speed. Only slowness − speed has a meaning, so the two may wander together. */
  speedMean: number;
  /** The correlation of slowness and difficulty. */
  timeCorrelation: number;
  /** The variance of one response's ln(seconds), given the item and the learner. */
  timeNoise: number;
  /** The mean ln(seconds) of learners' first responses, rapid ones included. */
  pace: number;
  effects: Effects;
  /** The weight of each feature in the forecast. */
  featureWeights: number[];
}

/** The ln(seconds) assumed of a response until a bank has seen some. */
export const USUAL_LOG_TIME = 2;

/** How many features the forecast reads. */
export const FEATURES = 25;

/** The sums that `observe` fills, from which the bank learns about times. The forecast's regression follows them. */
const SUMS = layout(["responses", "paced", "pace", "timed", "timeNoise", "speeds"]);

export const sumsView = SUMS.view;
export type Sums = ReturnType<typeof sumsView>;
export const FEATURE_SUMS = SUMS.width;
export const SUMS_WIDTH = FEATURE_SUMS + regressionWidth(FEATURES);

/** The values of a bank that has seen nothing. */
export function initialValues(mode: Mode): Hyperparameters {
  return {
    mode,
    origin: 0,
    unit: 1,
    originVariance: 0,
    unitVariance: 0,
    learnerMean: 0,
    learnerSd: 1,
    learners: 0,
    difficultyMean: 0,
    difficultySd: 1.2,
    discriminationSd: 0.25,
    topical: false,
    timed: false,
    slownessMean: USUAL_LOG_TIME,
    slownessSd: 1,
    speedMean: 0,
    timeCorrelation: 0,
    timeNoise: 0.4,
    pace: USUAL_LOG_TIME,
    effects: initialEffects(mode),
    featureWeights: Array.from({ length: FEATURES }, () => 0),
  };
}

/** The variance that the scale's own uncertainty adds to an estimate at `position`, if `share` of it rests on data. */
export function scaleVariance(values: Hyperparameters, position: number, share: number): number {
  return share * share * (values.originVariance + position * position * values.unitVariance);
}
