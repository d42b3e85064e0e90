/** What a bank sends its shards for one sweep of a refit, and the sums that they send back. All on the working scale. */
import { layout } from "../codec/view.ts";
import { GAINS, MEMORY_EFFECTS, VARIANCES } from "../effects.ts";
import type { Hyperparameters } from "../hyperparameters.ts";

/** An item as the refit has it so far. Its logit is slope·ability − intercept. */
const CURVE = layout([
  "slope",
  "intercept",
  "logitVariance",
  // The mean residual that its prior leaves in its responses.
  "pull",
  "guessing",
  // How far the guessing moves with the bank's share.
  "chance",
  // How many right-or-wrong answers one response is worth.
  "marks",
  "keyRevision",
  "rapidLimit",
  // Its place in the plan's `topicSets`.
  "topicSet",
  // If the item may have drifted: the curve of its responses that are older than `driftAge`. Otherwise 0.
  "formerCurve",
  "driftAge",
  // The item's part of each gain's amount, beside the learner's part, in a two-way layout.
  ...GAINS,
]);

export const CURVE_WIDTH = CURVE.width;
export const CURVE_GAINS = CURVE.at.practiceGain;
export const curveView = CURVE.view;
export type Curve = ReturnType<typeof curveView>;

export interface Plan {
  /** Responses to items that came after these are left out. */
  items: number;
  /** One for each item, and then the former curves. */
  curves: Float32Array;
  topicSets: (readonly number[])[];
  /** With the refit's own effects, population and scale. */
  values: Hyperparameters;
  /** The mean starting ability of each group of learners. */
  groups: Map<string, number>;
  /** The variance of starting ability within a group. */
  startVariance: number;
  /** Only so many of a learner's responses count toward bank-wide values. */
  counted: number;
  /** Whether learners are grouped by the items in use when they began. */
  forms: boolean;
  /** Set on the first sweep, which also looks at the rows' order, and at the ages of responses to items that may have drifted. */
  first: boolean;
}

/** Sums over the responses to one curve. */
const CURVE_SUMS = layout([
  "responses",
  // The Fisher information about (a, d), and the gradient.
  "informationAA",
  "informationAD",
  "informationDD",
  "gradientA",
  "gradientD",
  // The information between (a, d) and the bank's guessing.
  "guessingA",
  "guessingD",
  // The gradient in d, net of each learner's mean residual.
  "relativeGradient",
  // Σ (y − P)² net of the variance of P, and Σ y·(1 − y), whose ratio says what a response is worth.
  "squaredResiduals",
  "partialCredit",
  // Over the counted responses, in ability: the information, the gradient, and the information times each gain's amount.
  "countedInformation",
  "countedGradient",
  ...GAINS,
  // The last again, with each learner's mean amount taken out.
  ...GAINS.map((gain) => `${gain}Within` as const),
]);

export const CURVE_SUMS_WIDTH = CURVE_SUMS.width;
export const CURVE_SUMS_GAINS = CURVE_SUMS.at.practiceGain;
export const CURVE_SUMS_WITHIN = CURVE_SUMS.at.practiceGainWithin;
export const curveSumsView = CURVE_SUMS.view;
export type CurveSums = ReturnType<typeof curveSumsView>;

/** Sums over the learners of one group. */
const GROUP_SUMS = layout([
  "learners",
  // Of the log likelihood in the group's mean: the gradient, its square, and the information.
  "gradient",
  "squaredGradient",
  "information",
  // The part of the gradient that is only the pull of the items' priors.
  "pulled",
]);

export const GROUP_SUMS_WIDTH = GROUP_SUMS.width;
export const groupSumsView = GROUP_SUMS.view;

/** The gradient of the log likelihood in some parameters, and their information matrix. */
export interface Scoring {
  gradient: Float64Array;
  information: Float64Array;
}

/** How many parameters each scoring has. That of `gainsWithin` is the gains' information within learners. That of `repeats` is a regression of their residuals on 1 and on the learner's lead. */
export const SCORED = {
  gains: GAINS.length,
  gainsWithin: GAINS.length,
  memory: MEMORY_EFFECTS.length,
  variances: VARIANCES.length,
  guessing: 1,
  repeats: 2,
  /** A regression of the learner's lead on 1, on the score without help, and on the score with it. */
  hints: 3,
};
export type Scorings = Record<keyof typeof SCORED, Scoring>;

export interface LearnerCounts {
  /** Those who met topics, and the sum of their chances that two responses differ in topic. */
  topical: number;
  topicMix: number;
  /** All of them, and those who were given an ability to start from. */
  learners: number;
  started: number;
}

export function noLearners(): LearnerCounts {
  return { topical: 0, topicMix: 0, learners: 0, started: 0 };
}

export interface SweepSums {
  /** The curves that were met, and their sums. */
  curves: Int32Array;
  curveSums: Float32Array;
  groups: Map<string, Float64Array>;
  scorings: Scorings;
  counts: LearnerCounts;
  /** Those of a `RowOrder`. */
  order: Float64Array;
  /** On the first sweep, by item: the count of responses at each age. */
  ages: Map<number, Float32Array>;
}

export function emptyScorings(): Scorings {
  const scorings = Object.entries(SCORED).map(([kind, size]) => [
    kind,
    { gradient: new Float64Array(size), information: new Float64Array(size * size) },
  ]);
  return Object.fromEntries(scorings) as Scorings;
}

export const AGES = 256;
const AGES_A_DOUBLING = 12;

/** The share of a log that is no older than this age. */
export function shareWithin(age: number): number {
  return 2 ** ((age - (AGES - 1)) / AGES_A_DOUBLING);
}

/** How far from its log's end an entry lies, in steps of a twelfth of a doubling. The oldest is AGES − 1. */
export function ageOf(sequence: number, end: number): number {
  return Math.max(0, AGES - 1 + Math.ceil(AGES_A_DOUBLING * Math.log2(Math.max(1, end + 1 - sequence) / end)));
}
