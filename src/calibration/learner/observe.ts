import { Likelihood } from "../../irt/likelihood.ts";
import { addObservation } from "../../maths/streamed-regression.ts";
import { type Hyperparameters, CUE_SUMS, sumsView } from "../hyperparameters.ts";
import { evidenceView } from "../evidence.ts";
import type { ItemTable } from "../item-table.ts";
import { creditedScore, helpOf, isVariant } from "./aid.ts";
import { Cue } from "./cues.ts";
import { Forecast } from "./forecast.ts";
import { recordOnTopics, recordResidual, recordResult } from "./habits.ts";
import { freshness, remember, shareOnItem, weightOnLearner } from "./memory.ts";
import { countResponse, practise, updateAbility } from "./proficiency.ts";
import type { Learner } from "./state.ts";
import { effortOf, observePace, observeTime, rapidLimit } from "./timing.ts";

export interface Observation {
  item: number;
  score: number;
  /** APME's modulated marks. */
  marks: number;
  /** NaN if unknown. */
  timeMs: number;
  /** Epoch ms; NaN if unknown. */
  at: number;
  /** The slot of the option chosen; −1 if none. */
  option: number;
  keyRevision: number;
  /** See `aidOf`. */
  aid?: number;
}

const forecast = new Forecast();
const likelihood = new Likelihood();
const [evidenceAt, sumsAt] = [evidenceView(), sumsView()];

/** Takes in one response: updates the learner, their memory of the item and the bank's sums, and writes its evidence. */
export function observe(
  learner: Learner,
  remembered: Float64Array,
  observation: Observation,
  table: ItemTable,
  values: Hyperparameters,
  allSums: Float64Array,
  rows: Float64Array,
  offset: number,
): void {
  const { item, at, aid = 0 } = observation;
  const topics = table.topics[item];
  if (isVariant(aid)) remembered.fill(0);
  forecast.make(learner, remembered, item, table, values, at);
  const { ability, row, memory, slope, contexts } = forecast;
  const { guessing } = row;
  const help = helpOf(aid, memory);
  const score = creditedScore(observation.score, help, values.effects.hintCredit);
  const clock = learner.clock + ability.gap;
  const timeMs = observation.timeMs > 0 && observation.timeMs < Infinity ? Math.max(1, observation.timeMs) : 0;
  const logTime = timeMs > 0 ? Math.log(timeMs / 1000) : NaN;
  const effort = effortOf(timeMs, rapidLimit(row.slowness, values));
  const weight =
    effort * weightOnLearner(memory, freshness(memory, clock, learner.responses), values.effects.repeatWeight);

  const sums = sumsAt.seek(allSums);
  sums.responses++;
  observePace(learner, logTime, sums);
  likelihood.match(forecast.corrected, 0, guessing, score, 1);
  addObservation(allSums, CUE_SUMS, forecast.cues, values.cueWeights, likelihood.gradient, likelihood.information);

  const evidence = evidenceAt.seek(rows, offset);
  evidence.item = item;
  evidence.score = observation.score;
  evidence.marks = observation.marks;
  evidence.timeMs = timeMs;
  evidence.option = observation.option;
  evidence.keyRevision = observation.keyRevision;
  evidence.ability = ability.mean;
  evidence.abilityVariance = ability.prediction.variance;
  // The evidence keeps the score as it was given, so an answer that had help reaches its item only at the next refit.
  evidence.weight = help > 0 ? 0 : weight * shareOnItem(memory, values.learners);
  evidence.guessing = guessing;
  evidence.priorMean = row.priorMean;
  evidence.priorSlope = table.fixed(item) ? slope : 1;
  evidence.surprise = contexts.surprise;
  evidence.manner = contexts.manner;
  evidence.trait = contexts.trait;
  const usable = effort > 0.5 && memory.count === 0;
  evidence.slowness = timeMs > 0 ? observeTime(learner, logTime, score, usable, row, values, sums) : 0;

  const { proficiency, habits } = learner;
  likelihood.match(forecast.logit, forecast.variance, guessing, score, weight * table.marks(item));
  const { gradient, information, expected } = likelihood;
  updateAbility(proficiency, topics, ability.prediction, slope * gradient, slope * slope * information, values.effects);
  practise(proficiency, topics, ability.prediction.clock, effort, score);
  countResponse(proficiency, topics, at);

  const responses = ++learner.responses;
  learner.clock = clock;
  if (at > learner.lastAt) learner.lastAt = at;
  if (!isVariant(aid)) remember(memory, clock, responses, score);
  recordResidual(habits, item, row.traitLoading, forecast.cues[Cue.hardness], likelihood);
  recordResult(habits, responses, observation.score, expected, effort);
  recordOnTopics(habits, topics, responses, score);
}
