/**
 * Profile likelihoods: what a sweep says of a bank-wide effect once every item's difficulty is free to follow it (Schur's
 * complement). So an effect is learned only from differences within an item.
 */
import { GAINS } from "../effects.ts";
import { type Curve, CURVE_GAINS, CURVE_SUMS_GAINS, CURVE_SUMS_WITHIN, type CurveSums, type Scoring } from "./plan.ts";

/** Takes out of the gains' gradient and information the part that one item's difficulty could explain. */
export function eliminateItem({ gradient, information }: Scoring, sums: CurveSums): void {
  if (!(sums.countedInformation > 0)) return;
  for (let row = 0; row < GAINS.length; row++) {
    const mean = amountOf(sums, row);
    gradient[row] -= mean * sums.countedGradient;
    for (let column = 0; column < GAINS.length; column++)
      information[row * GAINS.length + column] -= mean * amountOf(sums, column) * sums.countedInformation;
  }
}

/** How much more of a gain's amount an item's responses have than the item's part in the plan. */
function amountOf(sums: CurveSums, gain: number, field = CURVE_SUMS_GAINS): number {
  return sums.countedInformation > 0 ? sums.numbers[sums.offset + field + gain] / sums.countedInformation : 0;
}

/** The amount of a gain at which an item is usually met. */
export function usualAmount(curve: Curve, sums: CurveSums, gain: number): number {
  return curve.numbers[curve.offset + CURVE_GAINS + gain] + amountOf(sums, gain);
}

/**
 * One step of alternating projections toward the two-way layout, amount = item's part + learner's part. It starts from
 * the item's mean. Where two forms share some items at other places, that layout leaves nothing, and so shows no gain.
 */
export function stepAmounts(curve: Curve, sums: CurveSums, first: boolean): void {
  for (let gain = 0; gain < GAINS.length; gain++) {
    const step = amountOf(sums, gain, first ? CURVE_SUMS_GAINS : CURVE_SUMS_WITHIN);
    curve.numbers[curve.offset + CURVE_GAINS + gain] += step;
    sums.numbers[sums.offset + CURVE_SUMS_GAINS + gain] -= step * sums.countedInformation;
  }
}

/** Guessing also flattens curves. So each item's slope follows too, within its prior, and so does the slope that they share. */
export class GuessingProfile {
  private slopeGradient = 0;
  private slopeInformation = 1e-9;
  private cross = 0;

  private ownGradient: number;
  private ownInformation: number;

  constructor({ gradient, information }: Scoring) {
    [this.ownGradient, this.ownInformation] = [gradient[0], information[0]];
  }

  get gradient(): number {
    return this.ownGradient - (this.cross * this.slopeGradient) / this.slopeInformation;
  }

  get information(): number {
    return Math.max(0, this.ownInformation - (this.cross * this.cross) / this.slopeInformation);
  }

  /** `slopeSd` is the prior sd of ln a. */
  eliminateItem(sums: CurveSums, slope: number, slopeSd: number): void {
    const { informationDD: dd, informationAD: ad, guessingD, gradientD } = sums;
    if (!(dd > 0)) return;
    this.ownGradient -= (guessingD * gradientD) / dd;
    this.ownInformation -= (guessingD * guessingD) / dd;
    const information = slope * slope * Math.max(0, sums.informationAA - (ad * ad) / dd);
    const cross = slope * (sums.guessingA - (ad * guessingD) / dd);
    const gradient = slope * (sums.gradientA - (ad * gradientD) / dd);
    const variance = 1 / (information + slopeSd ** -2);
    const step = variance * (gradient - Math.log(slope) / slopeSd ** 2);
    this.ownGradient -= cross * step;
    this.ownInformation -= cross * cross * variance;
    this.slopeGradient += gradient - information * step;
    this.slopeInformation += information * (1 - information * variance);
    this.cross += cross * (1 - information * variance);
  }
}
