import { addInterceptEvidence } from "../drift.ts";
import { layout } from "../codec/view.ts";
import { type Effects, GAINS } from "../effects.ts";
import type { CurveEvidence } from "../item-state.ts";
import type { Drift } from "./drifts.ts";
import type { Iterate } from "./iterate.ts";
import { type Curve, CURVE_GAINS, type CurveSums } from "./plan.ts";
import { amountOf } from "./profiles.ts";
import type { Totals } from "./totals.ts";

const NATURAL = layout(["precisionAA", "precisionAD", "precisionDD", "shiftA", "shiftD"]);
/** One response is worth at most this many right-or-wrong ones. Before any, the item has this much squared residual. */
const [MOST_MARKS, PRIOR_RESIDUAL] = [10, 0.5];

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
   * Takes an item's evidence from a sweep, as it would have been had the effects already changed. It also learns the
   * item's usual amounts of practice, and what one response is worth. A score y from 0 to 1 has the variance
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
      for (let gain = 0; gain < GAINS.length; gain++) {
        const usual = (curve.numbers[curve.offset + CURVE_GAINS + gain] += amountOf(sums, gain));
        gained += usual * (after[GAINS[gain]] - before[GAINS[gain]]);
      }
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

/** The Gaussian that has a sweep's gradient g and information I at the curve x: its precision is I, and its shift g + I·x. */
function linearised({ slope, intercept }: Curve, sums: CurveSums): CurveEvidence {
  const { informationAA: aa, informationAD: ad, informationDD: dd } = sums;
  return {
    precisionAA: aa,
    precisionAD: ad,
    precisionDD: dd,
    shiftA: sums.gradientA + aa * slope + ad * intercept,
    shiftD: sums.gradientD + ad * slope + dd * intercept,
  };
}
