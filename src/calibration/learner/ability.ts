import { type BankValues, scaleVariance } from "../bank-values.ts";
import type { Belief } from "../../maths/belief.ts";
import { Effect, MEAN_EFFECTS } from "../effects.ts";
import type { ItemTable } from "../item-table.ts";
import { Field, findTopic, Leaf, type Learner, Memory, MEMORY_WIDTH, Topic } from "./state.ts";

/** The seconds assumed between two responses when either has no date. */
const UNDATED_GAP = 20;
/** The share of form that outlasts one response, and the seconds after which half of it is gone. */
const FORM_PERSISTENCE = 0.9;
const FORM_SECONDS = 3600;
const UNSEEN = new Float64Array(MEMORY_WIDTH);

/** A learner's ability on one item, and its parts, on the working scale. Reused, to spare allocation. */
export class Ability {
  mean = 0.5;
  variance = 0.5;
  /** The mean of θ, and how far the whole ability moves with θ. */
  overall = 0.5;
  loading = 0.5;
  form = 0.5;
  topic = 0.5;
  topicVariance = 0.5;
  /** Where the block of the item's first topic starts in the learner; negative if there is none. */
  firstTopic = -1;
  /** Seconds since the learner's latest response, and the share of form that has outlasted them. */
  gap = 0.5;
  persistence = 0.5;
  /** What each mean effect is multiplied by. */
  readonly amounts = new Float64Array(MEAN_EFFECTS);

  /** Ability = θ + form + the mean of the topics' effects + Σ amount·effect, the last being practice and memory. */
  sum(state: Float64Array, memory: Float64Array, topics: readonly number[], { effects }: BankValues, at: number): void {
    const { amounts } = this;
    const gap = at > 0 && state[Field.lastAt] > 0 ? Math.max(0, at - state[Field.lastAt]) / 1000 : UNDATED_GAP;
    const persistence = state[Field.responses] === 0 ? 0 : FORM_PERSISTENCE / (1 + gap / FORM_SECONDS);
    const overall = startingMean(state, effects);
    const formSlope = persistence * state[Field.form + Leaf.slope];
    const form = persistence * state[Field.form + Leaf.intercept] + formSlope * overall;

    const share = 1 / Math.max(1, topics.length);
    let loading = 1 + formSlope;
    let topic = 0;
    let topicVariance = 0;
    let practice = 0;
    this.firstTopic = -1;
    for (let i = 0; i < topics.length; i++) {
      const block = findTopic(state, topics[i]);
      topicVariance += share * share * (block < 0 ? effects[Effect.topicVariance] : state[block + Leaf.variance]);
      if (block < 0) continue;
      if (i === 0) this.firstTopic = block;
      loading += share * state[block + Leaf.slope];
      topic += share * (state[block + Leaf.intercept] + state[block + Leaf.slope] * overall);
      practice += share * state[block + Topic.practice];
    }
    amounts[Effect.level] = 1;
    amounts[Effect.practiceGain] = state[Field.practice];
    amounts[Effect.steadyGain] = state[Field.responses] / 100;
    amounts[Effect.topicGain] = practice;
    recollect(memory, state[Field.clock] + gap, state[Field.responses], amounts);

    let mean = overall + form + topic;
    for (let effect = 0; effect < MEAN_EFFECTS; effect++) mean += amounts[effect] * effects[effect];
    this.mean = mean;
    this.variance =
      loading * loading * state[Field.variance] + formVariance(state, effects, persistence) + topicVariance;
    this.overall = overall;
    this.loading = loading;
    this.form = form;
    this.topic = topic;
    this.topicVariance = topicVariance;
    this.gap = gap;
    this.persistence = persistence;
  }
}

/** The mean of θ, which leaves out what practice has added. */
function startingMean(state: Float64Array, effects: readonly number[]): number {
  let mean = state[Field.base];
  for (let effect = 0; effect < MEAN_EFFECTS; effect++) mean += state[Field.sensitivity + effect] * effects[effect];
  return mean;
}

/** Form reverts to N(0, the bank's form variance). */
export function formVariance(state: Float64Array, effects: readonly number[], persistence: number): number {
  const kept = persistence * persistence;
  return kept * state[Field.form + Leaf.variance] + (1 - kept) * effects[Effect.formVariance];
}

/** Sets the amounts of the memory effects. Recency fades as a power of the time since the last attempt. */
function recollect(memory: Float64Array, clock: number, responses: number, amounts: Float64Array): void {
  const count = memory[Memory.count];
  const recency = count === 0 ? 0 : 1 / Math.sqrt(Math.sqrt(1 + Math.max(0, clock - memory[Memory.clock]) / 10));
  amounts[Effect.seen] = count === 0 ? 0 : 1;
  amounts[Effect.repeats] = count === 0 ? 0 : (count - 1) / (count + 3);
  amounts[Effect.recency] = recency;
  amounts[Effect.recall] = memory[Memory.recall];
  amounts[Effect.recentRecall] = recency * memory[Memory.recall];
  amounts[Effect.proximity] = count === 0 ? 0 : 1 / Math.sqrt(1 + Math.max(0, responses - memory[Memory.response]));
}

const ability = new Ability();

/** The learner's ability on an item just now, with every effect. */
export function abilityOn(
  learner: Learner,
  memory: Float64Array,
  item: number,
  table: ItemTable,
  values: BankValues,
  at: number,
): Belief {
  ability.sum(learner.state, memory, table.topics[item], values, at);
  return onBankScale(ability.mean, ability.variance, learner, values);
}

/** The learner's lasting ability across topics, practice included. */
export function overallAbility(learner: Learner, values: BankValues): Belief {
  const { state } = learner;
  const { effects } = values;
  const practice =
    effects[Effect.practiceGain] * state[Field.practice] + (effects[Effect.steadyGain] * state[Field.responses]) / 100;
  return onBankScale(startingMean(state, effects) + practice, state[Field.variance], learner, values);
}

/** The learner's lasting ability on an unseen item of a topic. */
export function topicAbility(learner: Learner, topic: number, values: BankValues): Belief {
  ability.sum(learner.state, UNSEEN, [topic], values, NaN);
  const loading = ability.loading - ability.persistence * learner.state[Field.form + Leaf.slope];
  const variance = loading * loading * learner.state[Field.variance] + ability.topicVariance;
  return onBankScale(ability.mean - ability.form, variance, learner, values);
}

function onBankScale(working: number, variance: number, { state }: Learner, values: BankValues): Belief {
  const mean = (working - values.origin) / values.unit;
  const share = Math.max(0, 1 - variance / state[Field.priorVariance]);
  return { mean, sd: Math.sqrt(variance / values.unit ** 2 + scaleVariance(values, mean, share)) };
}
