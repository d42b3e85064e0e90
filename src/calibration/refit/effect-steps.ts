/** One Fisher-scoring step for each kind of bank-wide effect, from a sweep's gradients and information. */
import { clamp } from "../../maths/clamp.ts";
import { dot, invert } from "../../maths/vectors.ts";
import { GAINS, MEMORY_EFFECTS, VARIANCES } from "../effects.ts";
import { FULL_REPEAT_SLOPE, GUESSING_SHOWN, HINT_CREDIT, NO_GUESSING, SHOWN, USUAL_CHANGE } from "../parameters.ts";
import type { Scoring } from "./plan.ts";

/** What is believed of an effect before any data, and the values that it may take. */
export interface EffectPrior {
  mean: number;
  sd: number;
  low: number;
  high: number;
  /** If set, the effect is 0 until the log shows it. */
  optional: boolean;
  /** Whether it is shown is judged with a standard error of at least this. */
  leastError?: number;
}

export interface Estimates {
  values: number[];
  /** Row by row; zero for an effect that is off. */
  covariance: Float64Array;
}

/** How far a value has come from one bound to the other, from 0 to 1. */
function ramp(value: number, { from, to }: { from: number; to: number }): number {
  return clamp((value - from) / (to - from), 0, 1);
}

/** No gain is negative, and in an assessment nobody learns or forgets. In practice everybody forgets a little. */
export function gainPriors(learns: boolean): EffectPrior[] {
  const gain = (sd: number): EffectPrior => ({ mean: 0, sd, low: 0, high: learns ? 5 * sd : 0, optional: true });
  const forgetting = { mean: USUAL_CHANGE.forgetting, sd: 0.15, low: 0.02, high: learns ? 2 : 0, optional: false };
  const priors = {
    practiceGain: gain(1),
    steadyGain: gain(2),
    topicGain: gain(1),
    steadyTopicGain: gain(2),
    forgetting,
  };
  return GAINS.map((name) => priors[name]);
}

export const MEMORY_PRIORS = MEMORY_EFFECTS.map((): EffectPrior => ({
  mean: 0,
  sd: 1.5,
  low: -8,
  high: 8,
  optional: true,
}));

/** `topicMix` is the chance that two of a learner's responses differ in topic. With one topic each, it is all θ. */
export function variancePriors(learns: boolean, topicMix: number): EffectPrior[] {
  const priors = {
    processVariance: { mean: 0, sd: 0.003, low: 0, high: learns ? 0.05 : 0, optional: true },
    formVariance: { mean: 0, sd: 0.5, low: 0, high: 2, optional: true },
    topicVariance: { mean: 0.25 * Math.min(1, 2 * topicMix), sd: 0.2, low: 0.01, high: 3, optional: false },
    topicProcessVariance: {
      mean: USUAL_CHANGE.topicProcessVariance,
      sd: 0.02,
      low: 0.002,
      high: learns ? 0.5 : 0,
      optional: false,
    },
    absenceVariance: { mean: USUAL_CHANGE.absenceVariance, sd: 0.3, low: 0.05, high: learns ? 3 : 0, optional: false },
  };
  return VARIANCES.map((name) => priors[name]);
}

/**
 * The Newton step β ← (I + P)⁻¹·(g + I·β + P·mean), where P is the priors' precision, with backward elimination: an effect
 * that falls below its bound, or that the log does not fully show, is held and the others are solved again.
 */
export function stepEffects({ gradient, information }: Scoring, current: number[], priors: EffectPrior[]): Estimates {
  const size = current.length;
  const held = new Map<number, number>();
  priors.forEach(({ high }, at) => {
    if (high === 0) held.set(at, 0);
  });
  for (;;) {
    const covariance = new Float64Array(size * size);
    const pulls = priors.map(({ mean, sd }, row) => {
      covariance[row * size + row] = held.has(row) ? 1 : sd ** -2;
      if (held.has(row)) return 0;
      let pull = gradient[row] + mean / sd ** 2;
      for (let column = 0; column < size; column++) {
        pull += information[row * size + column] * (current[column] - (held.get(column) ?? 0));
        if (!held.has(column)) covariance[row * size + column] += information[row * size + column];
      }
      return pull;
    });
    if (!invert(covariance, 0, size)) return { values: current, covariance: new Float64Array(size * size) };
    for (const at of held.keys()) covariance[at * size + at] = 0;
    const values = pulls.map((_, at) => held.get(at) ?? dot(covariance.subarray(at * size, (at + 1) * size), pulls));

    const margins = priors.map(({ low, optional, leastError = 0 }, at) => {
      if (held.has(at)) return Infinity;
      const sd = Math.sqrt(covariance[at * size + at]);
      if (!optional) return (values[at] - low) / sd;
      return (low < 0 ? Math.abs(values[at]) : values[at]) / Math.max(sd, leastError) - SHOWN.to;
    });
    const weakest = margins.indexOf(Math.min(...margins));
    if (!(margins[weakest] < 0))
      return {
        values: values.map((value, at) => Math.min(Math.max(value, priors[at].low), priors[at].high)),
        covariance,
      };
    const { optional, low, high } = priors[weakest];
    const share = ramp(margins[weakest] + SHOWN.to, SHOWN);
    held.set(weakest, optional ? clamp(share * values[weakest], low, high) || 0 : low);
  }
}

const REPEAT_PRIORS: EffectPrior[] = [5, 0.5].map((sd) => ({ mean: 0, sd, low: -9, high: 9, optional: false }));

/** Information grows as the square of the slope. */
export function stepRepeatWeight(repeats: Scoring): number {
  const [, excess] = stepEffects(repeats, [0, 0], REPEAT_PRIORS).values;
  return clamp((1 + excess) / FULL_REPEAT_SLOPE, 0, 1) ** 2;
}

const HINT_PRIORS: EffectPrior[] = [5, 5, 5].map((sd) => ({ mean: 0, sd, low: -20, high: 20, optional: false }));

/**
 * A linear discriminant. By their other answers, learners who are right without help lead those who miss by β₁, and those
 * who are right after a hint by β₂. So a hinted answer is worth β₂/β₁, which is shrunk toward its prior.
 */
export function hintCreditOf(hints: Scoring): number {
  if (hints.information[8] === 0) return HINT_CREDIT.mean;
  const { values, covariance } = stepEffects(hints, [0, 0, 0], HINT_PRIORS);
  const lead = Math.max(0, values[1]);
  const precision = (lead * lead) / covariance[8] + 1 / HINT_CREDIT.variance;
  return clamp(((lead * values[2]) / covariance[8] + HINT_CREDIT.mean / HINT_CREDIT.variance) / precision, 0, 1);
}

const GUESSING_GRID = 40;

/**
 * The bank's guessing, from a Gaussian profile likelihood and a spike-and-slab prior: from 0 to the slab's mean, as
 * that grows likely. The variance is the posterior's mean square about that, so it holds what the log leaves open.
 */
export function stepGuessing(
  { gradient, information }: { gradient: number; information: number },
  current: number,
): { value: number; variance: number } {
  const logLikelihood = (share: number): number =>
    (share - current) * (gradient - 0.5 * information * (share - current));
  const shares = Array.from({ length: GUESSING_GRID }, (_, at) => (at + 0.5) / GUESSING_GRID);
  const top = Math.max(logLikelihood(0), ...shares.map(logLikelihood));
  const spike = NO_GUESSING * Math.exp(logLikelihood(0) - top);
  const slab = shares.map(
    (share) => ((1 - NO_GUESSING) * 2 * share * Math.exp(logLikelihood(share) - top)) / GUESSING_GRID,
  );
  const mass = slab.reduce((total, weight) => total + weight);
  const value = ramp(mass / (mass + spike), GUESSING_SHOWN) * (dot(slab, shares) / mass) || 0;
  const squares = shares.map((share) => (share - value) ** 2);
  return { value, variance: (spike * value * value + dot(slab, squares)) / (spike + mass) };
}
