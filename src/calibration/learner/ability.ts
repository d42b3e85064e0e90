import { clamp } from "../../maths/clamp.ts";
import type { Belief } from "../../maths/gaussian.ts";
import { type Hyperparameters, scaleVariance } from "../hyperparameters.ts";
import { noAmounts, totalEffect } from "../effects.ts";
import type { ItemTable } from "../item-table.ts";
import { gapBetween, type Memory, memoryView, recollect } from "./memory.ts";
import {
  blankPrediction,
  formPersistence,
  meanTopicEffect,
  predictAbility,
  readOtherPractice,
  readPractice,
  steadyAmount,
  varianceAt,
} from "./proficiency.ts";
import { widening } from "./retention.ts";
import { type LearnerModel, startingBelief } from "./state.ts";

/** A learner's ability on one item, and its parts, on the working scale. Reused, to spare allocation. */
export class Ability {
  mean = 0.5;
  /** Seconds since the learner's latest response. */
  gap = 0.5;
  /** Seconds since they last met the item, if they have. */
  sinceItem = 0.5;
  readonly prediction = blankPrediction();
  /** What each mean effect is multiplied by. */
  readonly amounts = noAmounts();

  /** The filter's prediction, plus Σ amount·effect for practice and memory. */
  sum(
    learner: LearnerModel,
    memory: Memory,
    topics: readonly number[],
    { effects }: Hyperparameters,
    at: number,
  ): void {
    const { prediction, amounts } = this;
    const { proficiency, responses } = learner;
    this.gap = gapBetween(learner.lastAt, at);
    const clock = proficiency.clock + this.gap;
    predictAbility(proficiency, topics, responses === 0 ? 0 : formPersistence(this.gap), clock, effects, prediction);
    readPractice(proficiency, topics, clock, amounts);
    this.sinceItem = Math.max(0, learner.clock + this.gap - memory.clock);
    recollect(memory, learner.clock + this.gap, responses, amounts);
    this.mean = prediction.mean + totalEffect(amounts, effects);
  }
}

const HOUR = 3600;

const ability = new Ability();
const memoryAt = memoryView();
const lasting = { prediction: blankPrediction(), amounts: noAmounts(), topics: [0] };

/** The learner's ability on an item just now, with every effect. */
export function abilityOn(
  learner: LearnerModel,
  memory: Float64Array,
  item: number,
  table: ItemTable,
  values: Hyperparameters,
  at: number,
): Belief {
  ability.sum(learner, memoryAt.seek(memory), table.topics[item], values, at);
  return onBankScale(ability.mean, ability.prediction.variance, NO_ABSENCE, learner, values);
}

/** The proficiency's clock at the time `at`. Time away counts in whole hours, so that two readings in a row agree. */
export function clockAt({ proficiency, lastAt }: LearnerModel, at: number): number {
  return proficiency.clock + (at > lastAt && lastAt > 0 ? HOUR * Math.floor((at - lastAt) / (1000 * HOUR)) : 0);
}

/**
 * The learner's lasting ability across topics: θ, plus the gains from practice overall and on their typical topic, less
 * what has faded by `clock`. By default that is the time of their latest response. The topic's gain counts only as far as their
 * topics show it, or a learner who is stuck would rise with every answer.
 */
export function overallAbility(
  learner: LearnerModel,
  values: Hyperparameters,
  clock = learner.proficiency.clock,
): Belief {
  const { proficiency } = learner;
  const { amounts } = lasting;
  readPractice(proficiency, [], clock, amounts);
  amounts.topicGain = proficiency.typicalTopicAmount;
  const typicalPractice = Math.expm1(amounts.topicGain);
  amounts.steadyTopicGain = steadyAmount(typicalPractice);
  readOtherPractice(proficiency, typicalPractice, amounts);
  const { topicGain, steadyTopicGain } = values.effects;
  const usualGain = amounts.topicGain * topicGain + amounts.steadyTopicGain * steadyTopicGain;
  const shortfall = usualGain > 0 ? clamp(-meanTopicEffect(proficiency), 0, usualGain) : 0;
  return onBankScale(
    proficiency.mean + totalEffect(amounts, values.effects) - shortfall,
    varianceAt(proficiency, clock, values.effects),
    absenceOf(values, widening(proficiency, clock)),
    learner,
    values,
  );
}

/** The learner's lasting ability on an unseen item of a topic, which leaves form out. */
export function topicAbility(
  learner: LearnerModel,
  topic: number,
  values: Hyperparameters,
  clock = learner.proficiency.clock,
): Belief {
  const { mean, sd } = workingTopicAbility(learner, topic, values, clock);
  const { proficiency } = learner;
  const effect = proficiency.topics.get(topic);
  const away = lasting.prediction.loading ** 2 * widening(proficiency, clock) + (effect ? widening(effect, clock) : 0);
  return onBankScale(mean, sd * sd, absenceOf(values, away), learner, values);
}

/** The same on the working scale, where the scale's own uncertainty does not count. */
export function workingTopicAbility(
  { proficiency }: LearnerModel,
  topic: number,
  { effects }: Hyperparameters,
  clock: number,
): Belief {
  const { prediction, amounts, topics } = lasting;
  topics[0] = topic;
  predictAbility(proficiency, topics, 0, clock, effects, prediction);
  readPractice(proficiency, topics, clock, amounts);
  return {
    mean: prediction.mean + totalEffect(amounts, effects),
    sd: Math.sqrt(prediction.variance - prediction.formVariance),
  };
}

/** What time away has done to a belief: the logits that its mean has lost, and the variance that it has gained. */
interface Absence {
  lost: number;
  widened: number;
}

const NO_ABSENCE: Absence = { lost: 0, widened: 0 };

/** From the amounts that were last read into `lasting`, and the share of `absenceVariance` that applies. */
function absenceOf({ effects }: Hyperparameters, share: number): Absence {
  return { lost: -effects.forgetting * lasting.amounts.forgetting, widened: effects.absenceVariance * share };
}

/**
 * Adds the scale's own uncertainty, by the share of the belief that rests on answers. That is judged without the `absence`,
 * or a belief could narrow while the learner is away.
 */
function onBankScale(
  working: number,
  variance: number,
  absence: Absence,
  { start }: LearnerModel,
  values: Hyperparameters,
): Belief {
  const { origin, unit } = values;
  const mean = (working - origin) / unit;
  const share = Math.max(0, 1 - (variance - absence.widened) / startingBelief(values, start).sd ** 2);
  return { mean, sd: Math.sqrt(variance / unit ** 2 + scaleVariance(values, mean + absence.lost / unit, share)) };
}
