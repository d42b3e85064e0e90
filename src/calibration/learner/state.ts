import type { BankValues } from "../bank-values.ts";
import type { Belief } from "../../maths/belief.ts";
import { MEAN_EFFECTS } from "../effects.ts";

/** A learner: the `Field`s, then a block of `Topic` figures for each topic met, in order of topic. */
export interface Learner {
  state: Float64Array;
}

/**
 * A short-lived or per-topic effect, held given overall ability θ: it is N(intercept + slope·θ, variance). That keeps
 * what the two share, so that ten answers on one topic do not pass for ten on ten topics.
 */
export const enum Leaf {
  intercept,
  slope,
  variance,
  width,
}

export const enum Topic {
  id = Leaf.width,
  responses,
  /** ln(1 + responses). */
  practice,
  lastResponse,
  /** The latest scores, less one half, averaged with quickly fading weights. */
  recent,
  /** Full scores in a row. */
  streak,
  width,
}

export const enum Field {
  /** Overall ability θ, before practice, has the mean base + Σ sensitivity·effect. */
  base,
  variance,
  /** That mean as it stood after the latest response. */
  lastMean,
  responses,
  /** ln(1 + responses / 10). */
  practice,
  /** Seconds since the first response. One without a date counts as a short while. */
  clock,
  lastAt,
  /** The prior that the learner began with, what is now believed of their starting ability, and its covariance with θ. */
  priorMean,
  priorVariance,
  startMean,
  startVariance,
  startCovariance,
  /** How the beliefs would move with the bank's drift and form variances. */
  driftMean,
  driftVariance,
  formMean,
  speed,
  speedVariance,
  /** The latest score less its expectation, and a fading sum of those before it. */
  lastSurprise,
  earlierSurprise,
  /** Scores less one half: the latest, and a slowly fading mean. */
  lastScore,
  meanScore,
  /** Fading sums of how much longer than most the learner took when right and when wrong, each with its weight. */
  rightDelay,
  rightWeight,
  wrongDelay,
  wrongWeight,
  /** A fading mean of the share of rapid responses. */
  haste,
  /** Evidence and its precision for a second, unnamed ability, and for doing unexpectedly well on hard items. */
  trait,
  traitPrecision,
  reach,
  reachPrecision,
  /** Responses in a row on the latest topic. */
  run,
  form,
  /** For each mean effect, how far θ's mean would move for a unit of it. A change in an effect then applies in hindsight. */
  sensitivity = Field.form + Leaf.width,
  topics = Field.sensitivity + MEAN_EFFECTS,
}

/** One learner's memory of one item. All zeros when unseen. */
export const enum Memory {
  count,
  /** The learner's clock and count of responses at the latest attempt. */
  clock,
  response,
  /** The scores, less one half, summed with fading weights. */
  recall,
}

export const MEMORY_WIDTH = 4;

const SPEED_VARIANCE = 0.15;

/** A learner of whom nothing is known, or only an `overall` ability on the bank's scale. */
export function newLearner(values: BankValues, overall?: Belief): Learner {
  const state = new Float64Array(Field.topics);
  const mean = overall ? values.origin + values.unit * overall.mean : values.learnerMean;
  const variance = (overall ? values.unit * Math.max(overall.sd, 0.01) : values.learnerSd) ** 2;
  state[Field.base] = state[Field.lastMean] = state[Field.priorMean] = state[Field.startMean] = mean;
  state[Field.variance] = state[Field.priorVariance] = state[Field.startVariance] = variance;
  // An imported ability is no fresh draw from the population, so it has no say in the scale.
  state[Field.startCovariance] = overall ? 0 : variance;
  state[Field.speed] = values.speedMean;
  state[Field.speedVariance] = SPEED_VARIANCE;
  return { state };
}

export function packLearner(learner: Learner): Float64Array {
  return learner.state.slice();
}

export function unpackLearner(packed: Float64Array): Learner {
  return { state: packed.slice() };
}

export function learnerResponses(learner: Learner): number {
  return learner.state[Field.responses];
}

export function learnerTopics({ state }: Learner): number[] {
  const topics: number[] = [];
  for (let at: number = Field.topics; at < state.length; at += Topic.width) topics.push(state[at + Topic.id]);
  return topics;
}

/** Where a topic's block starts. If the learner has not met it, minus where it would go. */
export function findTopic(state: Float64Array, topic: number): number {
  let low = 0;
  let high = ((state.length - Field.topics) / Topic.width) | 0;
  while (low < high) {
    const middle = (low + high) >> 1;
    const at = Field.topics + middle * Topic.width;
    if (state[at + Topic.id] === topic) return at;
    if (state[at + Topic.id] < topic) low = middle + 1;
    else high = middle;
  }
  return -(Field.topics + low * Topic.width);
}

/** Gives the learner a block for a topic that they have not met. */
export function meetTopic(learner: Learner, topic: number, variance: number): void {
  const at = -findTopic(learner.state, topic);
  if (at < 0) return;
  const state = new Float64Array(learner.state.length + Topic.width);
  state.set(learner.state);
  state.copyWithin(at + Topic.width, at).fill(0, at, at + Topic.width);
  state[at + Topic.id] = topic;
  state[at + Leaf.variance] = variance;
  learner.state = state;
}
