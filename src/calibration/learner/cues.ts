import type { BankValues } from "../bank-values.ts";
import { Effect } from "../effects.ts";
import { CONTEXTS } from "../evidence.ts";
import { Row } from "../item-table.ts";
import { clamp } from "../../maths/clamp.ts";
import type { Ability } from "./ability.ts";
import { Field, Topic } from "./state.ts";

/**
 * What the forecast reads besides the model's own logit. The bank learns a weight for each, so a cue that says nothing
 * in a bank does nothing there. Cues are scaled to vary about alike, as their weights share one prior.
 */
export const enum Cue {
  one,
  logit,
  longOdds,
  doubt,
  slope,
  slopedLogit,
  hardness,
  slowness,
  extremity,
  newcomer,
  experience,
  lastScore,
  lastSurprise,
  lastShock,
  meanScore,
  meanScoreSquared,
  meanScoreWhenHard,
  reach,
  topicEffect,
  topicNovelty,
  topicScore,
  topicStreak,
  topicRun,
  rightDelay,
  wrongDelay,
  speedWhenHard,
  haste,
  pause,
  seen,
  seenWhenHard,
  recency,
  proximity,
  /** Each context times the item's own loading on it. */
  loadings,
}

/** What about a learner may matter more on some items than on others. Each item learns its loadings. */
export const enum Context {
  lastSurprise,
  /** Speed in a bank with times, and otherwise the surprises before the last. */
  manner,
  /** A second ability, with no name: whatever best explains the residuals. */
  trait,
}

/** The cues that depend on the item, given the model's attenuated logit z, its attenuation κ and the item's slope. */
export function readItemCues(
  cues: Float64Array,
  rows: Float32Array,
  row: number,
  values: BankValues,
  z: number,
  kappa: number,
  slope: number,
): void {
  const relativeSlope = Math.min(slope, 3) - 1;
  cues[Cue.one] = 1;
  cues[Cue.logit] = z / 2;
  cues[Cue.longOdds] = Math.max(0, -z);
  cues[Cue.doubt] = 2 * z * (1 - kappa);
  cues[Cue.slope] = relativeSlope;
  cues[Cue.slopedLogit] = relativeSlope * z;
  cues[Cue.hardness] = clamp((rows[row + Row.difficulty] - values.difficultyMean) / (2 * values.difficultySd), -2, 2);
  cues[Cue.slowness] = rows[row + Row.slowness] - values.slownessMean;
}

/** The cues from the learner's history. They build on the item's. */
export function readLearnerCues(cues: Float64Array, state: Float64Array, ability: Ability, values: BankValues): void {
  const hardness = cues[Cue.hardness];
  const standing = clamp((ability.overall - values.learnerMean) / values.learnerSd, -4, 4);
  const surprise = state[Field.lastSurprise];
  const meanScore = state[Field.meanScore];
  cues[Cue.extremity] = (standing * standing) / 3;
  cues[Cue.newcomer] = 6 / (3 + state[Field.responses]);
  cues[Cue.experience] = state[Field.practice] / 2;
  cues[Cue.lastScore] = state[Field.lastScore];
  cues[Cue.lastSurprise] = surprise;
  cues[Cue.lastShock] = 2 * surprise * surprise;
  cues[Cue.meanScore] = 2 * meanScore;
  cues[Cue.meanScoreSquared] = 8 * meanScore * meanScore;
  cues[Cue.meanScoreWhenHard] = 4 * meanScore * hardness;
  cues[Cue.reach] = (2 * hardness * state[Field.reach]) / (state[Field.reachPrecision] + 2.5);
  cues[Cue.rightDelay] = (3 * state[Field.rightDelay]) / (state[Field.rightWeight] + 2);
  cues[Cue.wrongDelay] = (3 * state[Field.wrongDelay]) / (state[Field.wrongWeight] + 2);
  cues[Cue.speedWhenHard] = 3 * (state[Field.speed] - values.speedMean) * hardness;
  cues[Cue.haste] = 3 * state[Field.haste];
  cues[Cue.pause] = (2 * ability.gap) / (ability.gap + 600);
  cues[Cue.seen] = ability.amounts[Effect.seen];
  cues[Cue.seenWhenHard] = ability.amounts[Effect.seen] * hardness;
  cues[Cue.recency] = ability.amounts[Effect.recency];
  cues[Cue.proximity] = ability.amounts[Effect.proximity];
}

/** The cues from the learner's history on the item's first topic. */
export function readTopicCues(cues: Float64Array, state: Float64Array, ability: Ability): void {
  const block = ability.firstTopic;
  cues[Cue.topicEffect] = ability.topic;
  if (block < 0) {
    cues[Cue.topicNovelty] = cues[Cue.topicScore] = cues[Cue.topicStreak] = cues[Cue.topicRun] = 0;
    return;
  }
  const run = state[block + Topic.lastResponse] === state[Field.responses] ? state[Field.run] : 0;
  const streak = state[block + Topic.streak];
  cues[Cue.topicNovelty] = 1 / state[block + Topic.responses];
  cues[Cue.topicScore] = 2 * state[block + Topic.recent];
  cues[Cue.topicStreak] = (2 * streak) / (streak + 3);
  cues[Cue.topicRun] = (cues[Cue.topicScore] * run) / (run + 5);
}

/** The learner's contexts, and the cues that they make with the item's loadings. */
export function readContexts(
  cues: Float64Array,
  contexts: Float64Array,
  state: Float64Array,
  rows: Float32Array,
  row: number,
  values: BankValues,
): void {
  contexts[Context.lastSurprise] = state[Field.lastSurprise];
  contexts[Context.manner] = values.timed ? 2 * (state[Field.speed] - values.speedMean) : state[Field.earlierSurprise];
  contexts[Context.trait] = state[Field.trait] / (1 + state[Field.traitPrecision]);
  for (let index = 0; index < CONTEXTS; index++)
    cues[Cue.loadings + index] = 2 * rows[row + Row.loadings + index] * contexts[index];
}
