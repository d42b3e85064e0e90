/** Reads what format 1 stored of learners, item states and bank-wide values. Its evidence is unchanged. */
import { sum } from "../../maths/statistics.ts";
import { type Hyperparameters, CUE_SUMS, CUES, SUMS_WIDTH } from "../hyperparameters.ts";
import type { SavedLearning } from "../bank-model.ts";
import { initialEffects, MEMORY_EFFECTS } from "../effects.ts";
import { STATE_AT, STATE_WIDTH, TRACKED_OPTIONS } from "../item-state.ts";
import { newHabits } from "../learner/habits.ts";
import { newProficiency, newTopic } from "../learner/proficiency.ts";
import type { Learner } from "../learner/state.ts";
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
const EFFECTS = ["level", ...MEAN_EFFECTS, "drift", "formVariance", "topicVariance", "guessing"] as const;
const OLD_STATE_WIDTH = 44;
/** Where the sums for times began and ended, and where the forecast's began. */
const [TIME_SUMS, TIME_SUMS_END, OLD_CUE_SUMS] = [5, 10, 129];

export function learnerOfFormat1(packed: Float64Array, { origin, unit, effects }: Hyperparameters): Learner {
  const old = LEARNER.view().seek(packed);
  const moved = MEAN_EFFECTS.map((name, index) => packed[LEARNER.width + 1 + index] * effects[name]);
  const proficiency = newProficiency(old.base + sum(moved), old.variance);
  proficiency.form = { intercept: old.formIntercept, slope: old.formSlope, variance: old.formVariance };
  proficiency.practice = old.responses;
  proficiency.clock = old.clock;
  const habits = newHabits();
  for (const name of Object.keys(habits))
    if (name in LEARNER.at) Reflect.set(habits, name, old[name as keyof typeof LEARNER.at]);
  for (let at = LEARNER.width + SENSITIVITIES; at < packed.length; at += TOPIC.width) {
    const { id, intercept, slope, variance, responses, practice, lastResponse, recent, streak } = TOPIC.view().seek(
      packed,
      at,
    );
    proficiency.topics.set(id, {
      ...newTopic(variance),
      intercept,
      slope,
      responses,
      practice: responses,
      clock: old.clock,
    });
    proficiency.topicPractice += responses;
    proficiency.topicLogPractice += responses * practice;
    habits.topics.set(id, { responses, lastResponse, recent, streak, mastered: false });
  }
  // A given start was kept on the working scale, and was never revised.
  const given = old.startCovariance === 0 && old.startVariance === old.priorVariance;
  const start = given ? { mean: (old.priorMean - origin) / unit, sd: Math.sqrt(old.priorVariance) / unit } : undefined;
  const { responses, clock, lastAt, speed, speedVariance } = old;
  return { start, responses, clock, lastAt, speed, speedVariance, proficiency, habits };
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
  values: Omit<Hyperparameters, "effects"> & { effects: number[]; wander: number };
};

export function learningOfFormat1({ values: { wander: _, ...values }, sums, ...rest }: OldLearning): SavedLearning {
  const named = EFFECTS.map((name, index) => [name, values.effects[index]] as const).slice(1);
  const upgraded = Array.from({ length: SUMS_WIDTH }, (_, at) =>
    at < CUE_SUMS ? [sums[0], ...sums.slice(TIME_SUMS, TIME_SUMS_END)][at] : (sums[OLD_CUE_SUMS + at - CUE_SUMS] ?? 0),
  );
  return {
    ...rest,
    values: {
      ...values,
      learners: sums[1],
      effects: { ...initialEffects(values.mode), ...Object.fromEntries(named) },
      cueWeights: Array.from({ length: CUES }, (_, cue) => values.cueWeights[cue] ?? 0),
    },
    sums: upgraded,
    references: [],
  };
}
