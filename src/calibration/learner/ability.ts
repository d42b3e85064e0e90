import type { Belief } from "../../maths/belief.ts";
import { type BankValues, scaleVariance } from "../bank-values.ts";
import { noAmounts, totalEffect } from "../effects.ts";
import type { ItemTable } from "../item-table.ts";
import { gapBetween, type Memory, memoryView, recollect } from "./memory.ts";
import { blankPrediction, formPersistence, predictAbility, readPractice } from "./proficiency.ts";
import { type Learner, startingBelief } from "./state.ts";

/** A learner's ability on one item, and its parts, on the working scale. Reused, to spare allocation. */
export class Ability {
  mean = 0.5;
  /** Seconds since the learner's latest response. */
  gap = 0.5;
  readonly prediction = blankPrediction();
  /** What each mean effect is multiplied by. */
  readonly amounts = noAmounts();

  /** The filter's prediction, plus Σ amount·effect for practice and memory. */
  sum(learner: Learner, memory: Memory, topics: readonly number[], { effects }: BankValues, at: number): void {
    const { prediction, amounts } = this;
    const { proficiency, responses } = learner;
    this.gap = gapBetween(learner.lastAt, at);
    predictAbility(proficiency, topics, responses === 0 ? 0 : formPersistence(this.gap), effects, prediction);
    readPractice(proficiency, topics, amounts);
    recollect(memory, learner.clock + this.gap, responses, amounts);
    this.mean = prediction.mean + totalEffect(amounts, effects);
  }
}

const ability = new Ability();
const memoryAt = memoryView();
const lasting = { prediction: blankPrediction(), amounts: noAmounts() };

/** The learner's ability on an item just now, with every effect. */
export function abilityOn(
  learner: Learner,
  memory: Float64Array,
  item: number,
  table: ItemTable,
  values: BankValues,
  at: number,
): Belief {
  ability.sum(learner, memoryAt.seek(memory), table.topics[item], values, at);
  return onBankScale(ability.mean, ability.prediction.variance, learner, values);
}

/** The learner's lasting ability across topics: θ, plus the gains from practice overall and on their typical topic. */
export function overallAbility(learner: Learner, values: BankValues): Belief {
  const { proficiency } = learner;
  const { amounts } = lasting;
  readPractice(proficiency, [], amounts);
  amounts.topicGain = proficiency.typicalTopicAmount;
  return onBankScale(proficiency.mean + totalEffect(amounts, values.effects), proficiency.variance, learner, values);
}

/** The learner's lasting ability on an unseen item of a topic, which leaves form out. */
export function topicAbility(learner: Learner, topic: number, values: BankValues): Belief {
  const { prediction, amounts } = lasting;
  predictAbility(learner.proficiency, [topic], 0, values.effects, prediction);
  readPractice(learner.proficiency, [topic], amounts);
  const mean = prediction.mean + totalEffect(amounts, values.effects);
  return onBankScale(mean, prediction.variance - prediction.formVariance, learner, values);
}

function onBankScale(working: number, variance: number, { start }: Learner, values: BankValues): Belief {
  const mean = (working - values.origin) / values.unit;
  const share = Math.max(0, 1 - variance / startingBelief(values, start).sd ** 2);
  return { mean, sd: Math.sqrt(variance / values.unit ** 2 + scaleVariance(values, mean, share)) };
}
