import { type BankValues, CUES } from "../bank-values.ts";
import { CONTEXTS } from "../evidence.ts";
import { type ItemTable, Row, ROW_WIDTH } from "../item-table.ts";
import { clamp } from "../../maths/clamp.ts";
import { attenuation } from "../../maths/logistic-normal.ts";
import { logistic } from "../../maths/logistic.ts";
import { Ability } from "./ability.ts";
import { readContexts, readItemCues, readLearnerCues, readTopicCues } from "./cues.ts";
import type { Learner } from "./state.ts";

const MAX_LOGIT = 12;

/** The chance of a right answer, and what went into it. Reused, to spare allocation. */
export class Forecast {
  readonly ability = new Ability();
  readonly cues = new Float64Array(CUES);
  readonly contexts = new Float64Array(CONTEXTS);
  /** The item's discrimination on the working scale, and the mean and variance of a·(ability − difficulty). */
  slope = 0.5;
  logit = 0.5;
  variance = 0.5;
  /** The attenuated logit, plus the weighted cues. */
  corrected = 0.5;

  /** P = c + (1 − c)·σ(κ·logit + Σ weight·cue). Cues sharpen the forecast, and never enter an estimate. */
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
    ability.sum(state, memory, table.topics[item], values, at);
    const slope = rows[row + Row.discrimination] / values.unit;
    this.slope = slope;
    this.logit = slope * (ability.mean - values.origin - values.unit * rows[row + Row.difficulty]);
    this.variance = slope * slope * ability.variance + rows[row + Row.logitVariance];
    const kappa = attenuation(this.variance);
    const z = clamp(kappa * this.logit, -MAX_LOGIT, MAX_LOGIT);
    readItemCues(cues, rows, row, values, z, kappa, slope);
    readLearnerCues(cues, state, ability, values);
    readTopicCues(cues, state, ability);
    readContexts(cues, this.contexts, state, rows, row, values);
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
