import { type BankValues, CUES } from "../bank-values.ts";
import { Effect } from "../effects.ts";
import { type ItemTable, Row, ROW_WIDTH } from "../item-table.ts";
import { clamp } from "../maths/clamp.ts";
import { attenuation } from "../maths/logistic-normal.ts";
import { logistic } from "../maths/logistic.ts";
import { Ability } from "./ability.ts";
import { Field, findTopic, type Learner, Topic } from "./state.ts";

const MAX_LOGIT = 12;

/** The chance of a right answer, and what went into it. Reused, to spare allocation. */
export class Forecast {
  readonly ability = new Ability();
  readonly cues = new Float64Array(CUES);
  /** The item's discrimination on the working scale, and the mean and variance of a·(ability − difficulty). */
  slope = 0.5;
  logit = 0.5;
  variance = 0.5;
  /** The corrected logit. */
  corrected = 0.5;

  make(
    state: Float64Array,
    memory: Float64Array,
    item: number,
    table: ItemTable,
    values: BankValues,
    at: number,
  ): number {
    const { ability, cues } = this;
    const { rows } = table;
    const row = item * ROW_WIDTH;
    const topics = table.topics[item];
    ability.sum(state, memory, topics, values, at);
    const slope = rows[row + Row.discrimination] / values.unit;
    this.slope = slope;
    this.logit = slope * (ability.mean - values.origin - values.unit * rows[row + Row.difficulty]);
    this.variance = slope * slope * ability.variance + rows[row + Row.logitVariance];
    const kappa = attenuation(this.variance);
    const z = clamp(kappa * this.logit, -MAX_LOGIT, MAX_LOGIT);
    const block = topics.length === 0 ? -1 : findTopic(state, topics[0]);
    const n = state[Field.responses];
    const fresh = 1 / (1 + n / 3);
    const onTopic = block < 0 ? 0 : state[block + Topic.responses];
    const same = block > 0 && state[block + Topic.lastResponse] === n ? 1 : 0;
    const speed = state[Field.speed] - values.speedMean;
    const slow = rows[row + Row.slowness] - values.slownessMean;
    const run = same * state[Field.run];
    const recent = block < 0 ? 0 : state[block + Topic.recent];
    const streak = block < 0 ? 0 : state[block + Topic.streak];
    const b = clamp(rows[row + Row.difficulty] - values.difficultyMean, -5, 5);
    const surprise = state[Field.lastSurprise];
    const amounts = ability.amounts;
    let k = 0;
    cues[k++] = 1; //0
    cues[k++] = z;
    cues[k++] = Math.max(0, z - 1.5);
    cues[k++] = Math.max(0, -z);
    cues[k++] = ability.form;
    cues[k++] = ability.topic; //5
    cues[k++] = b;
    cues[k++] = rows[row + Row.logitVariance];
    cues[k++] = fresh;
    cues[k++] = surprise;
    cues[k++] = state[Field.earlierSurprise]; //10
    cues[k++] = state[Field.lastScore];
    cues[k++] = state[Field.recentScore];
    cues[k++] = state[Field.meanScore];
    cues[k++] = rows[row + Row.carryOver] * surprise;
    cues[k++] = rows[row + Row.paceLoading] * speed; //15
    cues[k++] = same;
    cues[k++] = same * surprise;
    cues[k++] = same * state[Field.lastScore];
    cues[k++] = topics.length > 0 && block < 0 ? 1 : 0;
    cues[k++] = amounts[Effect.topicGain]; //20
    cues[k++] = onTopic === 0 ? 0 : 1 / onTopic;
    cues[k++] = recent;
    cues[k++] = streak / (streak + 3);
    cues[k++] = run / (run + 5);
    cues[k++] = (run / (run + 5)) * recent; //25
    cues[k++] = speed;
    cues[k++] = speed * slow;
    cues[k++] = speed * state[Field.meanScore];
    cues[k++] = state[Field.lastDelay];
    cues[k++] = state[Field.lastDelay] * state[Field.lastScore]; //30
    cues[k++] = state[Field.recentDelay];
    cues[k++] = state[Field.haste];
    cues[k++] = speed * z;
    cues[k++] = amounts[Effect.seen];
    cues[k++] = amounts[Effect.repeats]; //35
    cues[k++] = amounts[Effect.recency];
    cues[k++] = amounts[Effect.recall];
    cues[k++] = amounts[Effect.recentRecall];
    cues[k++] = amounts[Effect.spacing];
    cues[k++] = amounts[Effect.seen] * b; //40
    cues[k++] = amounts[Effect.recency] ** 2;
    cues[k++] = amounts[Effect.seen] * z;
    cues[k++] = ability.gap / (ability.gap + 600);
    cues[k++] = state[Field.practice];
    cues[k++] = speed * speed; //45
    cues[k++] = same * z;
    cues[k++] = fresh * z;
    let corrected = z;
    for (let cue = 0; cue < CUES; cue++) corrected += cues[cue] * values.cueWeights[cue];
    this.corrected = clamp(corrected, -MAX_LOGIT, MAX_LOGIT);
    const guessing = rows[row + Row.guessing];
    return guessing + (1 - guessing) * logistic(this.corrected);
  }
}

const forecast = new Forecast();

/** The chance that the learner answers the item correctly, at the time `at` (epoch ms, or NaN if unknown). */
export function predict(
  learner: Learner,
  memory: Float64Array,
  item: number,
  table: ItemTable,
  values: BankValues,
  at: number,
): number {
  return forecast.make(learner.state, memory, item, table, values, at);
}
