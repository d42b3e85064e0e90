/**
 * The forecast: a logistic regression on top of the response model, which corrects its probability by a learner's recent
 * results and the like. The response model knows nothing of it, so no feature enters an ability or a difficulty.
 */
import { probability } from "../../irt/curve.ts";
import { Likelihood } from "../../irt/likelihood.ts";
import { clamp } from "../../maths/clamp.ts";
import { attenuation } from "../../maths/logistic.ts";
import { addObservation } from "../../maths/streamed-regression.ts";
import { evidenceView } from "../evidence.ts";
import { FEATURE_SUMS, FEATURES, type Hyperparameters } from "../hyperparameters.ts";
import type { ItemTable } from "../item-table.ts";
import { isVariant } from "../learner/aid.ts";
import { Logit } from "../learner/logit.ts";
import { type Observation, updateLearner } from "../learner/update.ts";
import {
  type Contexts,
  Feature,
  readContexts,
  readItemFeatures,
  readLearnerFeatures,
  readTopicFeatures,
} from "./features.ts";
import { type Learner, recordResidual, recordSurprise, recordWrongDelay } from "./trends.ts";

const MAX_LOGIT = 12;
/** A time counts as at most this many ln(seconds) from the item's usual. */
const MAX_DELAY = 2;

// One forecast is made at a time, so these are reused, to spare allocation.
const logit = new Logit();
const features = new Float64Array(FEATURES);
const contexts: Contexts = { surprise: 0.5, manner: 0.5, trait: 0.5 };
const likelihood = new Likelihood();
const evidenceAt = evidenceView();

/** The chance that the learner answers the item correctly, at the time `at` (epoch ms, or NaN if unknown). */
export function predict(
  learner: Learner,
  memory: Float64Array,
  item: number,
  table: ItemTable,
  values: Hyperparameters,
  at: number,
): number {
  logit.predict(learner, memory, item, table, values, at);
  return probability(1, logit.row.guessing, correctedLogit(learner, table.topics[item], values));
}

/**
 * Takes in one response: updates the learner, their memory of the item and the bank's sums, and writes its evidence.
 * Gives the forecast that stood before the response, as `predict` would have.
 */
export function observe(
  learner: Learner,
  memory: Float64Array,
  observation: Observation,
  table: ItemTable,
  values: Hyperparameters,
  sums: Float64Array,
  rows: Float64Array,
  offset: number,
): number {
  const { item, at, aid = 0 } = observation;
  const topics = table.topics[item];
  if (isVariant(aid)) memory.fill(0);
  logit.predict(learner, memory, item, table, values, at);
  const corrected = correctedLogit(learner, topics, values);
  const { guessing, slowness, traitLoading } = logit.row;

  const evidence = evidenceAt.seek(rows, offset);
  const residual = updateLearner(learner, logit, observation, table, values, sums, evidence);
  evidence.surprise = contexts.surprise;
  evidence.manner = contexts.manner;
  evidence.trait = contexts.trait;

  const { score } = residual;
  likelihood.match(corrected, 0, guessing, score, 1);
  addObservation(sums, FEATURE_SUMS, features, values.featureWeights, likelihood.gradient, likelihood.information);

  const { trends } = learner;
  recordSurprise(trends, score - residual.expected);
  recordResidual(trends, item, traitLoading, features[Feature.hardness], residual);
  if (score < 0.5 && evidence.timeMs > 0) {
    const delay = Math.log(evidence.timeMs / 1000) - slowness + values.speedMean;
    recordWrongDelay(trends, clamp(delay, -MAX_DELAY, MAX_DELAY));
  }
  return probability(1, guessing, corrected);
}

/** Logistic regression with an offset: κ·logit + Σ weight·feature. It reads `logit`, and fills `features` and `contexts`. */
function correctedLogit(learner: Learner, topics: readonly number[], values: Hyperparameters): number {
  const kappa = attenuation(logit.variance);
  const z = clamp(kappa * logit.mean, -MAX_LOGIT, MAX_LOGIT);
  readItemFeatures(features, logit, values, z, kappa);
  readLearnerFeatures(features, learner, logit.ability, values);
  readTopicFeatures(features, learner, logit.ability, topics);
  readContexts(features, contexts, learner, logit.row, values);
  const weights = values.featureWeights;
  let corrected = z;
  for (let feature = 0; feature < FEATURES; feature++) corrected += features[feature] * weights[feature];
  return clamp(corrected, -MAX_LOGIT, MAX_LOGIT);
}
