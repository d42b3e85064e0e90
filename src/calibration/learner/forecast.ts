import { clamp } from "../../maths/clamp.ts";
import { attenuation } from "../../maths/logistic.ts";
import { probability } from "../../irt/curve.ts";
import { type Hyperparameters, CUES } from "../hyperparameters.ts";
import { type ItemTable, rowView } from "../item-table.ts";
import { Ability } from "./ability.ts";
import { type Contexts, readContexts, readItemCues, readLearnerCues, readTopicCues } from "./cues.ts";
import { memoryView } from "./memory.ts";
import type { Learner } from "./state.ts";

const MAX_LOGIT = 12;

/** The chance of a right answer, and what went into it. Reused, to spare allocation. */
export class Forecast {
  readonly row = rowView();
  readonly memory = memoryView();
  readonly ability = new Ability();
  readonly cues = new Float64Array(CUES);
  readonly contexts: Contexts = { surprise: 0, manner: 0, trait: 0 };
  /** The item's discrimination on the working scale, and the mean and variance of a·(ability − difficulty). */
  slope = 0.5;
  logit = 0.5;
  variance = 0.5;
  /** The attenuated logit, plus the weighted cues. */
  corrected = 0.5;

  /** P = c + (1 − c)·σ(κ·logit + Σ weight·cue). Cues sharpen the forecast, and never enter an estimate. */
  make(
    learner: Learner,
    memory: Float64Array,
    item: number,
    table: ItemTable,
    values: Hyperparameters,
    at: number,
  ): number {
    const { ability, cues } = this;
    const row = table.seek(this.row, item);
    const topics = table.topics[item];
    ability.sum(learner, this.memory.seek(memory), topics, values, at);
    const slope = row.discrimination / values.unit;
    this.slope = slope;
    this.logit = slope * (ability.mean - values.origin - values.unit * row.difficulty);
    this.variance = slope * slope * ability.prediction.variance + row.logitVariance;
    const kappa = attenuation(this.variance);
    const z = clamp(kappa * this.logit, -MAX_LOGIT, MAX_LOGIT);
    readItemCues(cues, row, values, z, kappa, slope);
    readLearnerCues(cues, learner, ability, values);
    readTopicCues(cues, learner, ability, topics);
    readContexts(cues, this.contexts, learner, row, values);
    let corrected = z;
    for (let cue = 0; cue < CUES; cue++) corrected += cues[cue] * values.cueWeights[cue];
    this.corrected = clamp(corrected, -MAX_LOGIT, MAX_LOGIT);
    return probability(1, row.guessing, this.corrected);
  }
}

const forecast = new Forecast();

/** The chance that the learner answers the item correctly, at the time `at` (epoch ms, or NaN if unknown). */
export function predict(
  learner: Learner,
  memory: Float64Array,
  item: number,
  table: ItemTable,
  values: Hyperparameters,
  at: number,
): number {
  return forecast.make(learner, memory, item, table, values, at);
}
