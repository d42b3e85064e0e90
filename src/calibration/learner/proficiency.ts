/**
 * A learner's ability, and the Kalman filter that follows it, on the working scale. On an item,
 *
 *     ability = θ + form + the mean of its topics' effects + Σ amount·effect.
 *
 * θ and the topics' effects are random walks, in responses and in time away. Form is a first-order autoregression. Both
 * the live update and the refit's smoother run this filter.
 */
import type { MeanEffects, Variances } from "../effects.ts";
import { FIRST_STABILITY, FORM_PERSISTENCE, FORM_SECONDS, RECENT_STEP, STEADY_PRACTICE } from "../parameters.ts";
import { faded, rehearse, type Retention, widening } from "./retention.ts";

/**
 * Form or a topic's effect, held given θ: it is N(intercept + slope·θ, variance). That keeps what the two share, so that
 * ten answers on one topic do not pass for ten on ten topics.
 */
interface ConditionalEffect {
  intercept: number;
  slope: number;
  variance: number;
}

export interface TopicProficiency extends ConditionalEffect, Retention {
  responses: number;
  /** Epoch ms of the latest response; 0 if none has had a date. */
  lastAt: number;
  /** A quickly fading mean of the latest misses. It starts at 1, as nothing has been shown. */
  recentMisses: number;
}

export interface Proficiency extends Retention {
  /** Of θ, which leaves out what practice has added. */
  mean: number;
  variance: number;
  form: ConditionalEffect;
  topics: Map<number, TopicProficiency>;
  /** Σ n and Σ n·ln(1 + n) over the topics' practice n, and the highest that their ratio has been. */
  topicPractice: number;
  topicLogPractice: number;
  typicalTopicAmount: number;
}

/** Ability on one item before the response, without the mean effects. */
export interface Prediction {
  mean: number;
  variance: number;
  /** The proficiency's clock, and the variance of θ by then. */
  clock: number;
  overallVariance: number;
  /** How far the ability moves with θ. */
  loading: number;
  /** The share of form that has outlasted the pause, and form's variance after it. */
  persistence: number;
  formVariance: number;
  /** The parts of the mean that are form's and the topics'. */
  form: number;
  topic: number;
  /** The topics' part of the variance, given θ. */
  topicVariance: number;
}

export function newProficiency(mean: number, variance: number): Proficiency {
  const form = { intercept: 0, slope: 0, variance: 0 };
  return {
    mean,
    variance,
    form,
    topics: new Map(),
    practice: 0,
    clock: 0,
    staleness: 0,
    stability: FIRST_STABILITY,
    topicPractice: 0,
    topicLogPractice: 0,
    typicalTopicAmount: 0,
  };
}

export function blankPrediction(): Prediction {
  return {
    mean: 0,
    variance: 0,
    clock: 0,
    overallVariance: 0,
    loading: 1,
    persistence: 0,
    formVariance: 0,
    form: 0,
    topic: 0,
    topicVariance: 0,
  };
}

/** The share of form that outlasts a pause of so many seconds. */
export function formPersistence(gap: number): number {
  return FORM_PERSISTENCE / (1 + gap / FORM_SECONDS);
}

/** The variance of θ or of a topic's effect, widened by the time since its latest response. */
export function varianceAt(effect: Proficiency | TopicProficiency, clock: number, variances: Variances): number {
  return effect.variance + variances.absenceVariance * widening(effect, clock);
}

/** The filter's prediction step. Form reverts to N(0, formVariance): its variance becomes φ²·v + (1 − φ²)·formVariance. */
export function predictAbility(
  proficiency: Proficiency,
  topics: readonly number[],
  persistence: number,
  clock: number,
  variances: Variances,
  prediction: Prediction,
): void {
  const { mean, form } = proficiency;
  const variance = varianceAt(proficiency, clock, variances);
  const share = 1 / topics.length;
  let loading = 1 + persistence * form.slope;
  let [topic, topicVariance] = [0, 0];
  for (let index = 0; index < topics.length; index++) {
    const effect = proficiency.topics.get(topics[index]);
    topicVariance += share * share * (effect ? varianceAt(effect, clock, variances) : variances.topicVariance);
    if (!effect) continue;
    loading += share * effect.slope;
    topic += share * (effect.intercept + effect.slope * mean);
  }
  const kept = persistence * persistence;
  prediction.clock = clock;
  prediction.overallVariance = variance;
  prediction.loading = loading;
  prediction.persistence = persistence;
  prediction.formVariance = kept * form.variance + (1 - kept) * variances.formVariance;
  prediction.form = persistence * (form.intercept + form.slope * mean);
  prediction.topic = topic;
  prediction.topicVariance = topicVariance;
  prediction.mean = mean + prediction.form + topic;
  prediction.variance = loading * loading * variance + prediction.formVariance + topicVariance;
}

/**
 * The filter's update step, from the response's gradient g and information I in the predicted ability. θ moves by
 * loading·v·g, and its variance v shrinks by the factor 1 − loading²·v·I. Form and the topics then move given θ.
 */
export function updateAbility(
  proficiency: Proficiency,
  topics: readonly number[],
  prediction: Prediction,
  gradient: number,
  information: number,
  variances: Variances,
): void {
  const { mean, form } = proficiency;
  const { loading, persistence, clock, overallVariance: variance } = prediction;
  const kept = 1 - loading * loading * variance * information;
  proficiency.mean = mean + loading * variance * gradient;
  proficiency.variance = variance * kept + variances.processVariance;

  const precision = information / kept;
  const pull = gradient / kept + precision * loading * mean;
  form.intercept *= persistence;
  form.slope *= persistence;
  form.variance = prediction.formVariance;
  updateGivenOverall(form, 1, pull, precision, loading);
  for (let index = 0; index < topics.length; index++) {
    const effect = topicOf(proficiency, topics[index], variances);
    effect.variance = varianceAt(effect, clock, variances);
    updateGivenOverall(effect, 1 / topics.length, pull, precision, loading);
    effect.variance += variances.topicProcessVariance;
  }
}

/** Given θ, the response moves an effect that has this `share` in the ability by covariance·(pull − precision·loading·θ). */
function updateGivenOverall(
  effect: ConditionalEffect,
  share: number,
  pull: number,
  precision: number,
  loading: number,
): void {
  const covariance = share * effect.variance;
  effect.intercept += covariance * pull;
  effect.slope -= covariance * precision * loading;
  effect.variance -= covariance * covariance * precision;
}

/** The learner's effect on a topic. One that they have not met starts at N(0, topicVariance). */
export function topicOf({ topics }: Proficiency, topic: number, { topicVariance }: Variances): TopicProficiency {
  let effect = topics.get(topic);
  if (!effect) topics.set(topic, (effect = newTopic(topicVariance)));
  return effect;
}

export function newTopic(variance: number): TopicProficiency {
  return {
    intercept: 0,
    slope: 0,
    variance,
    responses: 0,
    lastAt: 0,
    recentMisses: 1,
    practice: 0,
    clock: Infinity,
    staleness: 0,
    stability: FIRST_STABILITY,
  };
}

/** Σ n·effect / Σ n over the topics' practice n. It is negative for a learner who has gained less from them than most do. */
export function meanTopicEffect({ topics, mean, topicPractice }: Proficiency): number {
  let total = 0;
  for (const { practice, intercept, slope } of topics.values()) total += practice * (intercept + slope * mean);
  return total / Math.max(1, topicPractice);
}

/** The amount of `steadyTopicGain`. It is nearly linear through a topic's first dozen responses. */
export function steadyAmount(practice: number): number {
  return Math.log(1 + practice / STEADY_PRACTICE);
}

/** Sets the amounts of the gains: what the learner has practised before an item of these topics, and what has faded. */
export function readPractice(
  proficiency: Proficiency,
  topics: readonly number[],
  clock: number,
  amounts: MeanEffects,
): void {
  let onTopics = 0;
  let steady = 0;
  let ownPractice = 0;
  let lost = topics.length === 0 ? faded(proficiency, clock) : 0;
  for (let index = 0; index < topics.length; index++) {
    const effect = proficiency.topics.get(topics[index]);
    if (!effect) continue;
    onTopics += Math.log(1 + effect.practice) / topics.length;
    steady += steadyAmount(effect.practice) / topics.length;
    ownPractice = Math.max(ownPractice, effect.practice);
    lost += faded(effect, clock) / topics.length;
  }
  amounts.forgetting = -lost;
  amounts.topicGain = onTopics;
  amounts.steadyTopicGain = steady;
  readOtherPractice(proficiency, ownPractice, amounts);
}

/**
 * The overall gains count only the practice beyond a topic's own. Within one chapter the two counts rise together, and
 * nothing would show whether a gain carries over to the next.
 */
export function readOtherPractice({ practice }: Proficiency, ownPractice: number, amounts: MeanEffects): void {
  const elsewhere = Math.max(0, practice - ownPractice);
  amounts.practiceGain = Math.log(1 + elsewhere / 10);
  amounts.steadyGain = elsewhere / 100;
}

/**
 * Counts a response on its topics, and smooths their recent misses exponentially: m ← m + step·weight·(1 − score − m).
 * `at` is epoch ms, or NaN or 0 if unknown. A rapid click, or a retry straight after the feedback, has no `weight`.
 */
export function countResponse(
  proficiency: Proficiency,
  topics: readonly number[],
  at: number,
  score: number,
  weight: number,
): void {
  for (let index = 0; index < topics.length; index++) {
    const effect = proficiency.topics.get(topics[index])!;
    effect.responses++;
    effect.recentMisses += RECENT_STEP * weight * (1 - score - effect.recentMisses);
    if (at > effect.lastAt) effect.lastAt = at;
  }
}

/** Counts a response as practice, by its effort, so that rapid clicking earns nothing. Call it after `updateAbility`. */
export function practise(
  proficiency: Proficiency,
  topics: readonly number[],
  clock: number,
  effort: number,
  score: number,
): void {
  rehearse(proficiency, clock, effort, score);
  for (let index = 0; index < topics.length; index++) {
    const effect = proficiency.topics.get(topics[index])!;
    proficiency.topicLogPractice -= effect.practice * Math.log(1 + effect.practice);
    rehearse(effect, clock, effort, score);
    proficiency.topicLogPractice += effect.practice * Math.log(1 + effect.practice);
    proficiency.topicPractice += effort;
  }
  // Beginning a new topic lowers the ratio, and takes nothing from the learner.
  const typical = proficiency.topicLogPractice / Math.max(1, proficiency.topicPractice);
  if (typical > proficiency.typicalTopicAmount) proficiency.typicalTopicAmount = typical;
}
