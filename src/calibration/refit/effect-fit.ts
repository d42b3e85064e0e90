import { dot } from "../../maths/vectors.ts";
import type { BankValues } from "../bank-values.ts";
import { type Effects, GAINS, MEMORY_EFFECTS, VARIANCES } from "../effects.ts";
import {
  type EffectPrior,
  gainPriors,
  MEMORY_PRIORS,
  stepEffects,
  stepGuessing,
  stepRepeatWeight,
  variancePriors,
} from "./effect-steps.ts";
import { type Curve, CURVE_GAINS, type CurveSums, type Scoring } from "./plan.ts";
import type { GuessingProfile } from "./profiles.ts";
import type { Totals } from "./totals.ts";

/** The gains' information has settled once a sweep leaves this share of it. */
const STEADY = 0.9;
const TOPIC_GAIN = GAINS.indexOf("topicGain");

/** The bank-wide effects' part of a refit, and what it knows of their errors. */
export class EffectFit {
  /** False while a gain that seems to be there may yet turn out to be a difference between groups. */
  steady = false;
  private gainInformation = Infinity;
  private gainCovariance: Float64Array = new Float64Array(GAINS.length ** 2);
  private guessingVariance = 0;

  /** The next effects. Every item must have been eliminated from the gains' scoring, and from `guessing`. */
  step({ scorings, topical, topicMix }: Totals, guessing: GuessingProfile, { effects, mode }: BankValues): Effects {
    const next = { ...effects, repeatWeight: stepRepeatWeight(scorings.repeats) };
    const step = (names: readonly (keyof Effects)[], scoring: Scoring, priors: EffectPrior[]): Float64Array => {
      const current = names.map((name) => effects[name]);
      const { values, covariance } = stepEffects(scoring, current, priors);
      names.forEach((name, at) => (next[name] = values[at]));
      return covariance;
    };
    const learns = mode === "practice";
    const priors = gainPriors(learns);
    this.gainCovariance = step(GAINS, scorings.gains, priors);
    const information = scorings.gains.information[0] + scorings.gains.information[TOPIC_GAIN * (GAINS.length + 1)];
    const noGain = GAINS.every((name, at) => !priors[at].optional || next[name] === 0);
    this.steady = information > STEADY * this.gainInformation || noGain;
    this.gainInformation = information;
    if (!this.steady) {
      const onlyThoseOn = priors.map((prior, at) =>
        prior.optional && effects[GAINS[at]] === 0 ? { ...prior, high: 0 } : prior,
      );
      this.gainCovariance = step(GAINS, scorings.gains, onlyThoseOn);
    }
    step(MEMORY_EFFECTS, scorings.memory, MEMORY_PRIORS);
    step(VARIANCES, scorings.variances, variancePriors(learns, topical > 0 ? topicMix / topical : 1));
    if (scorings.guessing.information[0] > 0)
      ({ value: next.guessing, variance: this.guessingVariance } = stepGuessing(guessing, effects.guessing));
    return next;
  }

  /** The delta method: what the effects' errors add to the variance of an item's difficulty, xᵀ·Cov·x for each kind. */
  varianceOf(curve: Curve, sums: CurveSums): number {
    const size = GAINS.length;
    const amounts = curve.numbers.subarray(curve.offset + CURVE_GAINS, curve.offset + CURVE_GAINS + size);
    let variance = 0;
    for (let row = 0; row < size; row++)
      variance += amounts[row] * dot(this.gainCovariance.subarray(row * size, (row + 1) * size), amounts);
    const lift = sums.informationDD > 0 ? sums.guessingD / (sums.informationDD * curve.slope) : 0;
    return variance + lift * lift * this.guessingVariance;
  }
}
