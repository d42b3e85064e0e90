import type { ItemSpec } from "../bank/item-spec.ts";
import { addInterceptEvidence } from "../drift.ts";
import { layout } from "../codec/view.ts";
import { type Effects, GAINS } from "../effects.ts";
import type { CurveEvidence } from "../item-state.ts";
import type { Drift } from "./drifts.ts";
import type { Iterate } from "./iterate.ts";
import { type Curve, type CurveSums } from "./plan.ts";
import { usualAmount } from "./profiles.ts";
import type { Totals } from "./totals.ts";
import { HALF_UNSHRUNK, MOST_MARKS, PRIOR_RESIDUAL } from "../parameters.ts";

const NATURAL = layout(["precisionAA", "precisionAD", "precisionDD", "shiftA", "shiftD"]);

/**
 * The intercept that learners with long records are measured against. A prior pulls all the hard items the same way, so a
 * long run of them would pass for a drift in the learners. So a well-measured item stands where its responses alone put it.
 * One with few responses needs its prior, and one with given parameters keeps them.
 */
export function unshrunk(spec: ItemSpec, evidence: CurveEvidence, slope: number, intercept: number): number {
  const { precisionAD, precisionDD, shiftD } = evidence;
  if (spec.parameters) return intercept;
  const gradient = shiftD - precisionAD * slope - precisionDD * intercept;
  return intercept + (gradient * precisionDD) / (precisionDD ** 2 + HALF_UNSHRUNK ** 2);
}

/** The mean residual, in logits, that the item's prior leaves in its responses. */
export function pullOf(spec: ItemSpec, evidence: CurveEvidence, { slope, intercept }: Curve): number {
  const { precisionAD, precisionDD, shiftD } = evidence;
  return spec.parameters || !(precisionDD > 0) ? 0 : intercept - (shiftD - precisionAD * slope) / precisionDD;
}

/** Each item's evidence, as the latest sweep found it. */
export class SweptEvidence {
  private readonly numbers: Float64Array;
  private readonly view = NATURAL.view();

  constructor(items: number) {
    this.numbers = new Float64Array(items * NATURAL.width);
  }

  /** The view is reused. */
  of(item: number): CurveEvidence {
    return this.view.seek(this.numbers, item * NATURAL.width);
  }

  /**
   * Takes an item's evidence from a sweep, as it would have been had the effects already changed. It also learns
   * what one response is worth. A score y from 0 to 1 has the variance
   * P·(1 − P) − E y·(1 − y), so its quasi-binomial weight is 1 + Σ y·(1 − y) / Σ (y − P)².
   */
  gather(item: number, drift: Drift | undefined, iterate: Iterate, totals: Totals, after: Effects): void {
    const before = iterate.priors.values.effects;
    const total = this.of(item);
    total.precisionAA = total.precisionAD = total.precisionDD = total.shiftA = total.shiftD = 0;
    let [squaredResiduals, partialCredit] = [0, 0];
    for (const index of drift ? [drift.formerCurve, item] : [item]) {
      const [curve, sums] = [iterate.curve(index), totals.of(index)];
      let gained = 0;
      for (let gain = 0; gain < GAINS.length; gain++)
        gained += usualAmount(curve, sums, gain) * (after[GAINS[gain]] - before[GAINS[gain]]);
      curve.intercept += curve.slope * gained;
      sums.gradientA -= sums.guessingA * (after.guessing - before.guessing);
      sums.gradientD -= sums.guessingD * (after.guessing - before.guessing);
      squaredResiduals += sums.squaredResiduals;
      partialCredit += sums.partialCredit;

      const part = linearised(curve, sums);
      if (index !== item && drift!.confirmed && part.precisionDD > 0) {
        drift!.former = { ...part };
        addInterceptEvidence(part, -part.precisionAD, -part.precisionDD, -part.shiftD);
      }
      total.precisionAA += part.precisionAA;
      total.precisionAD += part.precisionAD;
      total.precisionDD += part.precisionDD;
      total.shiftA += part.shiftA;
      total.shiftD += part.shiftD;
    }
    iterate.curve(item).marks = Math.min(
      MOST_MARKS,
      1 + partialCredit / (PRIOR_RESIDUAL + Math.max(0, squaredResiduals)),
    );
  }
}

/** The most that a prior pulls on an item, and the longest Newton step in logits. */
const [PRIOR_PULL, LONGEST_STEP] = [3, 1.5];

/**
 * The Gaussian that has a sweep's gradient g and information I at the curve x: its precision is I, and its shift g + I·x.
 * Far from the maximum a logistic has almost no information, and Newton's step would overshoot without end. There the
 * information is raised to keep the step short (Levenberg-Marquardt).
 */
function linearised({ slope, intercept }: Curve, sums: CurveSums): CurveEvidence {
  const damping = (gradient: number, information: number, longest: number): number =>
    Math.max(0, (Math.abs(gradient) - PRIOR_PULL) / longest - information);
  const { informationAD: ad, informationDD, gradientA, gradientD } = sums;
  const lean = informationDD > 0 ? ad / informationDD : 0;
  const onIntercept = damping(gradientD, informationDD, LONGEST_STEP);
  const onSlope = damping(slope * (gradientA - lean * gradientD), slope ** 2 * (sums.informationAA - lean * ad), 0.5);
  const dd = informationDD + onIntercept;
  const aa = sums.informationAA + onIntercept * lean * lean + onSlope / slope ** 2;
  return {
    precisionAA: aa,
    precisionAD: lean * dd,
    precisionDD: dd,
    shiftA: gradientA + aa * slope + lean * dd * intercept,
    shiftD: gradientD + lean * dd * slope + dd * intercept,
  };
}
