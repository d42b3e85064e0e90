import { clamp } from "../../maths/clamp.ts";
import type { Hyperparameters } from "../hyperparameters.ts";
import type { Row } from "../item-table.ts";
import type { Ability } from "./ability.ts";
import type { Learner } from "./state.ts";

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
  surpriseLoading,
  mannerLoading,
  traitLoading,
  spell,
  repeats,
  recall,
  recentRecall,
  absence,
  /** Time since the item was last met, on the scale of weeks. */
  longAbsence,
  /** Time since the topic was last met: past a sitting, past a day, and on the scale of weeks. */
  topicPause,
  topicBreak,
  topicAbsence,
}

const [HOUR, DAY, WEEK] = [3600, 86_400, 604_800];

/** What about a learner may matter more on some items than on others. Each item learns its loadings. */
export interface Contexts {
  surprise: number;
  /** Speed in a bank with times, and otherwise the surprises before the last. */
  manner: number;
  /** A second ability, with no name: whatever best explains the residuals. */
  trait: number;
}

/** The cues that depend on the item, given the model's attenuated logit z, its attenuation κ and the item's slope. */
export function readItemCues(
  cues: Float64Array,
  row: Row,
  values: Hyperparameters,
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
  cues[Cue.hardness] = clamp((row.difficulty - values.difficultyMean) / (2 * values.difficultySd), -2, 2);
  cues[Cue.slowness] = row.slowness - values.slownessMean;
}

/** The cues from the learner's history. They build on the item's. */
export function readLearnerCues(cues: Float64Array, learner: Learner, ability: Ability, values: Hyperparameters): void {
  const { habits } = learner;
  const hardness = cues[Cue.hardness];
  const standing = clamp((learner.proficiency.mean - values.learnerMean) / values.learnerSd, -4, 4);
  const surprise = habits.lastSurprise;
  const meanScore = habits.meanScore;
  cues[Cue.extremity] = (standing * standing) / 3;
  cues[Cue.newcomer] = 6 / (3 + learner.responses);
  cues[Cue.experience] = ability.amounts.practiceGain / 2;
  cues[Cue.lastScore] = habits.lastScore;
  cues[Cue.lastSurprise] = surprise;
  cues[Cue.spell] = habits.spell / 2;
  cues[Cue.lastShock] = 2 * surprise * surprise;
  cues[Cue.meanScore] = 2 * meanScore;
  cues[Cue.meanScoreSquared] = 8 * meanScore * meanScore;
  cues[Cue.meanScoreWhenHard] = 4 * meanScore * hardness;
  cues[Cue.reach] = (2 * hardness * habits.reach) / (habits.reachPrecision + 2.5);
  cues[Cue.rightDelay] = (3 * habits.rightDelay) / (habits.rightWeight + 2);
  cues[Cue.wrongDelay] = (3 * habits.wrongDelay) / (habits.wrongWeight + 2);
  cues[Cue.speedWhenHard] = 3 * (learner.speed - values.speedMean) * hardness;
  cues[Cue.haste] = 3 * habits.haste;
  cues[Cue.pause] = (2 * ability.gap) / (ability.gap + 600);
  cues[Cue.seen] = ability.amounts.seen;
  cues[Cue.seenWhenHard] = ability.amounts.seen * hardness;
  cues[Cue.recency] = ability.amounts.recency;
  cues[Cue.proximity] = ability.amounts.proximity;
  const { repeats, recall, recentRecall, recency, seen } = ability.amounts;
  cues[Cue.repeats] = 2 * repeats;
  cues[Cue.recall] = 2 * recall;
  cues[Cue.recentRecall] = 4 * recentRecall;
  cues[Cue.absence] = seen > 0 ? -Math.log(recency) / 2 : 0;
  cues[Cue.longAbsence] = seen > 0 ? 2 * Math.log(1 + ability.sinceItem / (2 * WEEK)) : 0;
}

/** The cues from the learner's history on the item's first topic. */
export function readTopicCues(cues: Float64Array, learner: Learner, ability: Ability, topics: readonly number[]): void {
  const topic = topics.length > 0 ? learner.habits.topics.get(topics[0]) : undefined;
  cues[Cue.topicEffect] = ability.prediction.topic;
  const away = topic
    ? Math.max(0, ability.prediction.clock - (learner.proficiency.topics.get(topics[0])?.clock ?? Infinity))
    : 0;
  cues[Cue.topicPause] = (2 * away) / (away + HOUR);
  cues[Cue.topicBreak] = (2 * away) / (away + 2 * DAY);
  cues[Cue.topicAbsence] = (4 * away) / (away + 4 * WEEK);
  if (!topic) {
    cues[Cue.topicNovelty] = cues[Cue.topicScore] = cues[Cue.topicStreak] = cues[Cue.topicRun] = 0;
    return;
  }
  const run = topic.lastResponse === learner.responses ? learner.habits.run : 0;
  cues[Cue.topicNovelty] = 1 / topic.responses;
  cues[Cue.topicScore] = 2 * topic.recent;
  cues[Cue.topicStreak] = (2 * topic.streak) / (topic.streak + 3);
  cues[Cue.topicRun] = (cues[Cue.topicScore] * run) / (run + 5);
}

/** The learner's contexts, and the cues that they make with the item's loadings. */
export function readContexts(
  cues: Float64Array,
  contexts: Contexts,
  learner: Learner,
  row: Row,
  values: Hyperparameters,
): void {
  const { habits } = learner;
  contexts.surprise = habits.lastSurprise;
  contexts.manner = values.timed ? 2 * (learner.speed - values.speedMean) : habits.earlierSurprise;
  contexts.trait = habits.trait / (1 + habits.traitPrecision);
  cues[Cue.surpriseLoading] = 2 * row.surpriseLoading * contexts.surprise;
  cues[Cue.mannerLoading] = 2 * row.mannerLoading * contexts.manner;
  cues[Cue.traitLoading] = 2 * row.traitLoading * contexts.trait;
}
