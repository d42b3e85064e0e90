import { dot } from "../../maths/vectors.ts";
import type { Hyperparameters } from "../hyperparameters.ts";
import { type Effects, GAINS, MEMORY_EFFECTS, VARIANCES } from "../effects.ts";
import {
  type EffectPrior,
  gainPriors,
  hintCreditOf,
  MEMORY_PRIORS,
  stepEffects,
  stepGuessing,
  stepRepeatWeight,
  variancePriors,
} from "./effect-steps.ts";
import { type Curve, type CurveSums, type Scoring } from "./plan.ts";
import { type GuessingProfile, usualAmount } from "./profiles.ts";
import type { Totals } from "./totals.ts";
import { WITHIN_ERROR } from "../parameters.ts";

/** The gains' information has settled once a sweep leaves this share of it. */
const STEADY = 0.9;
const GUESSING_TOLERANCE = 0.004;

/** The bank-wide effects' part of a refit, and what it knows of their errors. */
export class EffectFit {
  /** False while a gain that seems to be there may yet turn out to be a difference between learners. */
  steady = false;
  private withinBefore = GAINS.map(() => Infinity);
  private gainCovariance: Float64Array = new Float64Array(GAINS.length ** 2);
  private guessingVariance = 0;
  private guessingStep = 0;
  private guessingShare = 1;

  /** The next effects. Every item must have been eliminated from the gains' scoring, and from `guessing`. */
  step({ scorings, counts, order }: Totals, guessing: GuessingProfile, { effects, mode }: Hyperparameters): Effects {
    const next = {
      ...effects,
      repeatWeight: stepRepeatWeight(scorings.repeats),
      hintCredit: hintCreditOf(scorings.hints),
    };
    const step = (names: readonly (keyof Effects)[], scoring: Scoring, priors: EffectPrior[]): Float64Array => {
      const current = names.map((name) => effects[name]);
      const { values, covariance } = stepEffects(scoring, current, priors);
      names.forEach((name, at) => (next[name] = values[at]));
      return covariance;
    };
    const { topical, topicMix } = counts;
    const inOrder = order.showsPractice;
    const learns = mode === "practice" && inOrder;
    const within = GAINS.map((_, at) => scorings.gainsWithin.information[at * (GAINS.length + 1)]);
    // A gain must be one that differences within learners could show. It comes in once their information has settled.
    const priors = gainPriors(learns).map((prior, at) => ({
      ...prior,
      leastError: WITHIN_ERROR / Math.sqrt(within[at]),
    }));
    this.steady = true;
    for (;;) {
      this.gainCovariance = step(GAINS, scorings.gains, priors);
      const unsettled = GAINS.filter(
        (name, at) => priors[at].optional && next[name] !== 0 && !(within[at] > STEADY * this.withinBefore[at]),
      );
      this.steady &&= unsettled.length === 0;
      const early = unsettled.find((name) => effects[name] === 0);
      if (!early) break;
      priors[GAINS.indexOf(early)].high = 0;
    }
    this.withinBefore = within;
    step(MEMORY_EFFECTS, scorings.memory, MEMORY_PRIORS);
    step(VARIANCES, scorings.variances, variancePriors(learns, topical > 0 ? topicMix / topical : 1));
    if (!inOrder) next.formVariance = 0;
    if (scorings.guessing.information[0] > 0) next.guessing = this.stepGuessing(guessing, effects.guessing);
    return next;
  }

  /** A small log's profile is far from Gaussian, so full steps could swing for ever. Each turn halves them (Kesten's rule). */
  private stepGuessing(profile: GuessingProfile, current: number): number {
    const { value, variance } = stepGuessing(profile, current);
    const step = value - current;
    if (step * this.guessingStep < 0) this.guessingShare = Math.max(0.2, this.guessingShare / 2);
    [this.guessingStep, this.guessingVariance] = [step, variance];
    if (Math.abs(step) < GUESSING_TOLERANCE) return value;
    this.steady = false;
    return current + this.guessingShare * step;
  }

  /** The delta method: what the effects' errors add to the variance of an item's difficulty, xᵀ·Cov·x for each kind. */
  varianceOf(curve: Curve, sums: CurveSums): number {
    const size = GAINS.length;
    const amounts = GAINS.map((_, gain) => usualAmount(curve, sums, gain));
    let variance = 0;
    for (let row = 0; row < size; row++)
      variance += amounts[row] * dot(this.gainCovariance.subarray(row * size, (row + 1) * size), amounts);
    const lift = sums.informationDD > 0 ? sums.guessingD / (sums.informationDD * curve.slope) : 0;
    return variance + lift * lift * this.guessingVariance;
  }
}
