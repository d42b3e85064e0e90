/** Reads what format 1 stored of learners, item states and bank-wide values. Its evidence is unchanged. */
import { sum } from "../../maths/statistics.ts";
import { regressionOn } from "../../maths/streamed-regression.ts";
import { learnFromSums } from "../bank/running-values.ts";
import { type Hyperparameters, FEATURES } from "../hyperparameters.ts";
import type { SavedLearning } from "../bank-model.ts";
import { initialEffects, MEMORY_EFFECTS } from "../effects.ts";
import { type Learner, noTrends } from "../forecast/trends.ts";
import { STATE_AT, STATE_WIDTH, TRACKED_OPTIONS } from "../item-state.ts";
import { newProficiency, newTopic } from "../learner/proficiency.ts";
import { layout } from "./view.ts";

// prettier-ignore
const LEARNER = layout([
  "base", "variance", "mean", "responses", "practice", "clock", "lastAt",
  "priorMean", "priorVariance", "startMean", "startVariance", "startCovariance", "driftMean", "driftVariance", "formMean",
  "speed", "speedVariance", "lastSurprise", "earlierSurprise", "lastScore", "meanScore",
  "rightDelay", "rightWeight", "wrongDelay", "wrongWeight", "haste", "trait", "traitPrecision", "reach", "reachPrecision",
  "run", "formIntercept", "formSlope", "formVariance",
]);
const MEAN_EFFECTS = ["practiceGain", "steadyGain", "topicGain", ...MEMORY_EFFECTS] as const;
/** These follow the fields: how far θ moved with an unused level, and with each mean effect. */
const SENSITIVITIES = 10;
// prettier-ignore
const TOPIC = layout(["intercept", "slope", "variance", "id", "responses", "practice", "lastResponse", "recent", "streak"]);
const EFFECTS = ["level", ...MEAN_EFFECTS, "processVariance", "formVariance", "topicVariance", "guessing"] as const;
const OLD_STATE_WIDTH = 44;
/** Where the sums for times began and ended, and where the forecast's began. */
const [TIME_SUMS, TIME_SUMS_END, OLD_FEATURE_SUMS] = [5, 10, 129];
/** Where each of the forecast's features stood among format 1's; −1 if it had none. */
const OLD_FEATURES = [0, 1, 2, 3, 4, 6, 8, 9, 10, -1, 17, 24, 27, 28, -1, -1, -1, 18, -1, 20, -1, -1, 32, 33, 34];

export function learnerOfFormat1(packed: Float64Array, { origin, unit, effects }: Hyperparameters): Learner {
  const old = LEARNER.view().seek(packed);
  const moved = MEAN_EFFECTS.map((name, index) => packed[LEARNER.width + 1 + index] * effects[name]);
  const proficiency = newProficiency(old.base + sum(moved), old.variance);
  proficiency.form = { intercept: old.formIntercept, slope: old.formSlope, variance: old.formVariance };
  proficiency.practice = old.responses;
  proficiency.clock = old.clock;
  const trends = noTrends();
  for (const name of Object.keys(trends))
    if (name in LEARNER.at) Reflect.set(trends, name, old[name as keyof typeof LEARNER.at]);
  for (let at = LEARNER.width + SENSITIVITIES; at < packed.length; at += TOPIC.width) {
    const { id, intercept, slope, variance, responses, practice, recent } = TOPIC.view().seek(packed, at);
    proficiency.topics.set(id, {
      ...newTopic(variance),
      intercept,
      slope,
      responses,
      recentMisses: 0.5 - recent,
      practice: responses,
      clock: old.clock,
    });
    proficiency.topicPractice += responses;
    proficiency.topicLogPractice += responses * practice;
  }
  // A given start was kept on the working scale, and was never revised.
  const given = old.startCovariance === 0 && old.startVariance === old.priorVariance;
  const start = given ? { mean: (old.priorMean - origin) / unit, sd: Math.sqrt(old.priorVariance) / unit } : undefined;
  const { responses, clock, lastAt, speed, speedVariance } = old;
  const lastScore = old.lastScore + 0.5;
  return { start, responses, lastScore, clock, lastAt, speed, speedVariance, proficiency, mastered: new Set(), trends };
}

/** The fields before `driftConfirmed`, the loadings and the options keep their order. */
export function statesOfFormat1(old: Float64Array): Float64Array {
  const items = old.length / OLD_STATE_WIDTH;
  const states = new Float64Array(items * STATE_WIDTH);
  const options = OLD_STATE_WIDTH - TRACKED_OPTIONS;
  for (let item = 0; item < items; item++) {
    const [from, to] = [item * OLD_STATE_WIDTH, item * STATE_WIDTH];
    states.set(old.subarray(from, from + options), to);
    states.set(old.subarray(from + options, from + OLD_STATE_WIDTH), to + STATE_WIDTH - TRACKED_OPTIONS);
    states[to + STATE_AT.driftConfirmed] = 0;
  }
  return states;
}

type OldLearning = Omit<SavedLearning, "values" | "references"> & {
  values: Omit<Hyperparameters, "effects" | "featureWeights"> & {
    effects: number[];
    wander: number;
    cueWeights: number[];
  };
};

/** The forecast's weights are solved again, from the sums of the features that it still has. */
export function learningOfFormat1({ values: old, sums, ...rest }: OldLearning): SavedLearning {
  const { wander: _, cueWeights: __, ...kept } = old;
  const named = EFFECTS.map((name, index) => [name, old.effects[index]] as const).slice(1);
  const regression = regressionOn(sums.slice(OLD_FEATURE_SUMS), OLD_FEATURES);
  const upgraded = [sums[0], ...sums.slice(TIME_SUMS, TIME_SUMS_END), ...regression];
  const values = {
    ...kept,
    learners: sums[1],
    effects: { ...initialEffects(old.mode), ...Object.fromEntries(named) },
    featureWeights: Array.from({ length: FEATURES }, () => 0),
  };
  const { featureWeights } = learnFromSums(Float64Array.from(upgraded), values);
  return { ...rest, values: { ...values, featureWeights }, sums: upgraded, references: [] };
}
