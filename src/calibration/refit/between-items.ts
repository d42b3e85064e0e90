import type { Belief } from "../../maths/gaussian.ts";
import { clamp } from "../../maths/clamp.ts";
import { GAINS } from "../effects.ts";
import type { Curve, CurveSums, Scoring } from "./plan.ts";
import { usualAmount } from "./profiles.ts";
import { FIXED_ORDER, FREE_ORDER } from "../parameters.ts";

const SIZE = GAINS.length;

/**
 * What differences between items say of the gains: with the right gains, how hard an item seems has nothing to do with how
 * much practice it is met after. That is false where an author sets the order, and true where the bank does. There it is
 * needed, as an item that was missed is next served to the more practised, which inflates the estimate within items
 * (Nickell's bias). Added to that estimate, this makes the items random effects.
 */
export class BetweenItems {
  /** Weighted sums of 1, the amounts u, the items' residuals r, and their products. */
  private weight = 1e-9;
  private residual = 0;
  private readonly amounts = new Float64Array(SIZE);
  private readonly cross = new Float64Array(SIZE);
  private readonly products = new Float64Array(SIZE * SIZE);
  /** Sums of 1, u and u², weighted by information alone. */
  private information = 1e-9;
  private readonly firstMoments = new Float64Array(SIZE);
  private readonly secondMoments = new Float64Array(SIZE);
  private readonly usual = new Float64Array(SIZE);

  /** `prior` is the item's, on the working scale. */
  add(curve: Curve, sums: CurveSums, prior: Belief): void {
    const { countedInformation: information, countedGradient: gradient } = sums;
    if (!(information > 0)) return;
    const { usual } = this;
    const weight = 1 / (prior.sd ** 2 + 1 / information);
    const residual = curve.intercept / curve.slope - gradient / information - prior.mean;
    this.weight += weight;
    this.residual += weight * residual;
    this.information += information;
    for (let gain = 0; gain < SIZE; gain++) usual[gain] = usualAmount(curve, sums, gain);
    for (let row = 0; row < SIZE; row++) {
      this.amounts[row] += weight * usual[row];
      this.cross[row] += weight * usual[row] * residual;
      this.firstMoments[row] += information * usual[row];
      this.secondMoments[row] += information * usual[row] ** 2;
      for (let column = 0; column < SIZE; column++)
        this.products[row * SIZE + column] += weight * usual[row] * usual[column];
    }
  }

  /** Adds −Σ w·r·(u − ū) to the gradient and Σ w·(u − ū)² to the information. The items must have been eliminated from both. */
  addTo({ gradient, information }: Scoring): void {
    const trust = GAINS.map((_, gain) => {
      const within = information[gain * (SIZE + 1)];
      const between = this.secondMoments[gain] - this.firstMoments[gain] ** 2 / this.information;
      return clamp((within / (within + between + 1e-9) - FIXED_ORDER) / (FREE_ORDER - FIXED_ORDER), 0, 1);
    });
    for (let row = 0; row < SIZE; row++) {
      const mean = this.amounts[row] / this.weight;
      gradient[row] -= trust[row] ** 2 * (this.cross[row] - mean * this.residual);
      for (let column = 0; column < SIZE; column++)
        information[row * SIZE + column] +=
          trust[row] * trust[column] * (this.products[row * SIZE + column] - mean * this.amounts[column]);
    }
  }
}
