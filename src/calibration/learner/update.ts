import { Likelihood } from "../../irt/likelihood.ts";
import { type Evidence, helpedWeight } from "../evidence.ts";
import { type Hyperparameters, sumsView } from "../hyperparameters.ts";
import type { ItemTable } from "../item-table.ts";
import { creditedScore, helpOf, isVariant } from "./aid.ts";
import type { Logit } from "./logit.ts";
import { freshness, remember, shareOnItem, weightOnLearner } from "./memory.ts";
import { countResponse, practise, updateAbility } from "./proficiency.ts";
import type { LearnerModel } from "./state.ts";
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

/** What the model made of a response: its likelihood in the logit, and its score once any help is allowed for. */
export class Residual extends Likelihood {
  score = 0.5;
}

const residual = new Residual();
const sumsAt = sumsView();

/**
 * Assumed density filtering: takes one response into the learner and their memory of the item, and stamps its evidence
 * with the belief from before it. `logit` must have been predicted for this response. The result is reused.
 */
export function updateLearner(
  learner: LearnerModel,
  logit: Logit,
  observation: Observation,
  table: ItemTable,
  values: Hyperparameters,
  allSums: Float64Array,
  evidence: Evidence,
): Residual {
  const { item, at, aid = 0 } = observation;
  const topics = table.topics[item];
  const { ability, row, memory, slope } = logit;
  const { guessing } = row;
  const help = helpOf(aid, memory);
  const score = creditedScore(observation.score, help, values.effects.hintCredit);
  const clock = learner.clock + ability.gap;
  const timeMs = observation.timeMs > 0 && observation.timeMs < Infinity ? Math.max(1, observation.timeMs) : 0;
  const logTime = timeMs > 0 ? Math.log(timeMs / 1000) : NaN;
  const effort = effortOf(timeMs, rapidLimit(row.slowness, values));
  const fresh = freshness(memory, clock, learner.responses);
  const weight = effort * weightOnLearner(memory, fresh, values.effects.repeatWeight);

  const sums = sumsAt.seek(allSums);
  sums.responses++;
  observePace(learner, logTime, sums);

  evidence.item = item;
  evidence.score = observation.score;
  evidence.marks = observation.marks;
  evidence.timeMs = timeMs;
  evidence.option = observation.option;
  evidence.keyRevision = observation.keyRevision;
  evidence.ability = ability.mean;
  evidence.abilityVariance = ability.prediction.variance;
  const onItem = weight * shareOnItem(memory, values.learners);
  evidence.weight = help > 0 ? helpedWeight(onItem, creditedScore(1, help, values.effects.hintCredit)) : onItem;
  evidence.guessing = guessing;
  evidence.priorMean = row.priorMean;
  evidence.priorSlope = table.fixed(item) ? slope : 1;
  const usable = effort > 0.5 && memory.count === 0;
  evidence.slowness = timeMs > 0 ? observeTime(learner, logTime, usable, row, values, sums) : 0;

  const { proficiency } = learner;
  residual.score = score;
  residual.match(logit.mean, logit.variance, guessing, score, weight * table.marks(item));
  const { gradient, information } = residual;
  updateAbility(proficiency, topics, ability.prediction, slope * gradient, slope * slope * information, values.effects);
  practise(proficiency, topics, ability.prediction.clock, effort, score);
  countResponse(proficiency, topics, at, score, effort * fresh);

  const responses = ++learner.responses;
  learner.clock = clock;
  learner.lastScore = observation.score;
  if (at > learner.lastAt) learner.lastAt = at;
  if (!isVariant(aid)) remember(memory, clock, responses, score);
  return residual;
}
