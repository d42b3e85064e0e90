import { clamp } from "../../maths/clamp.ts";
import type { Hyperparameters } from "../hyperparameters.ts";
import type { Row } from "../item-table.ts";
import type { Ability } from "../learner/ability.ts";
import type { Logit } from "../learner/logit.ts";
import type { Learner } from "./trends.ts";

/**
 * What the forecast reads besides the model's own logit. The bank learns a weight for each, so a feature that says nothing
 * in a bank does nothing there. Features are scaled to vary about alike, as their weights share one prior. These are what
 * backward elimination left of 44, while no public log lost more than 0.001 of AUC.
 */
export const enum Feature {
  intercept,
  logit,
  /** The logit again, where it is negative, and as far as it is uncertain. */
  longOdds,
  doubt,
  slope,
  hardness,
  /** The square of the learner's distance from the mean learner. */
  extremity,
  newcomer,
  experience,
  spell,
  reach,
  wrongDelay,
  /** Time since the learner's latest response, on the scale of minutes. */
  pause,
  /** Memory of the item. */
  seen,
  repeats,
  recall,
  /** Time since the item was last met, on the scale of weeks. */
  itemAbsence,
  topicEffect,
  topicNovelty,
  topicScore,
  /** Time since the topic was last met: past a sitting, and on the scale of weeks. */
  topicPause,
  topicAbsence,
  /** Each context times the item's own loading on it. */
  surpriseLoading,
  mannerLoading,
  traitLoading,
}

const [HOUR, WEEK] = [3600, 604_800];

/** What about a learner may matter more on some items than on others. Each item learns its loadings. */
export interface Contexts {
  surprise: number;
  /** Speed in a bank with times, and otherwise the surprises before the last. */
  manner: number;
  /** A second ability, with no name: whatever best explains the residuals. */
  trait: number;
}

/** The features that depend on the item, given the model's attenuated logit z and its attenuation κ. */
export function readItemFeatures(
  features: Float64Array,
  { row, slope }: Logit,
  values: Hyperparameters,
  z: number,
  kappa: number,
): void {
  features[Feature.intercept] = 1;
  features[Feature.logit] = z / 2;
  features[Feature.longOdds] = Math.max(0, -z);
  features[Feature.doubt] = 2 * z * (1 - kappa);
  features[Feature.slope] = Math.min(slope, 3) - 1;
  features[Feature.hardness] = clamp((row.difficulty - values.difficultyMean) / (2 * values.difficultySd), -2, 2);
}

/** The features from the learner's history. They build on the item's. */
export function readLearnerFeatures(
  features: Float64Array,
  { proficiency, responses, trends }: Learner,
  { amounts, gap, sinceItem }: Ability,
  values: Hyperparameters,
): void {
  const standing = clamp((proficiency.mean - values.learnerMean) / values.learnerSd, -4, 4);
  features[Feature.extremity] = (standing * standing) / 3;
  features[Feature.newcomer] = 6 / (3 + responses);
  features[Feature.experience] = amounts.practiceGain / 2;
  features[Feature.spell] = trends.spell / 2;
  features[Feature.reach] = (2 * features[Feature.hardness] * trends.reach) / (trends.reachPrecision + 2.5);
  features[Feature.wrongDelay] = (3 * trends.wrongDelay) / (trends.wrongWeight + 2);
  features[Feature.pause] = (2 * gap) / (gap + 600);
  features[Feature.seen] = amounts.seen;
  features[Feature.repeats] = 2 * amounts.repeats;
  features[Feature.recall] = 2 * amounts.recall;
  features[Feature.itemAbsence] = amounts.seen > 0 ? 2 * Math.log(1 + sinceItem / (2 * WEEK)) : 0;
}

/** The features from the learner's history on the item's first topic. */
export function readTopicFeatures(
  features: Float64Array,
  { proficiency }: Learner,
  { prediction }: Ability,
  topics: readonly number[],
): void {
  const met = topics.length > 0 ? proficiency.topics.get(topics[0]) : undefined;
  const away = met ? Math.max(0, prediction.clock - met.clock) : 0;
  features[Feature.topicEffect] = prediction.topic;
  features[Feature.topicNovelty] = topics.length > 0 ? 2 / (1 + (met?.responses ?? 0)) ** 2 : 0;
  features[Feature.topicScore] = topics.length > 0 ? 1 - 2 * (met?.recentMisses ?? 1) : 0;
  features[Feature.topicPause] = (2 * away) / (away + HOUR);
  features[Feature.topicAbsence] = (4 * away) / (away + 4 * WEEK);
}

/** The learner's contexts, and the features that they make with the item's loadings. */
export function readContexts(
  features: Float64Array,
  contexts: Contexts,
  { speed, trends }: Learner,
  row: Row,
  values: Hyperparameters,
): void {
  contexts.surprise = trends.lastSurprise;
  contexts.manner = values.timed ? 2 * (speed - values.speedMean) : trends.earlierSurprise;
  contexts.trait = trends.trait / (1 + trends.traitPrecision);
  features[Feature.surpriseLoading] = 2 * row.surpriseLoading * contexts.surprise;
  features[Feature.mannerLoading] = 2 * row.mannerLoading * contexts.manner;
  features[Feature.traitLoading] = 2 * row.traitLoading * contexts.trait;
}
