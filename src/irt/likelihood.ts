import { attenuation } from "../maths/logistic-normal.ts";
import { portableLogistic } from "../maths/portable-logistic.ts";

/** The slope and the curvature of a response's log likelihood in the mean of its logit. Reused, to spare allocation. */
export class Likelihood {
  slope = 0.5;
  curvature = 0.5;
  /** P(correct), before the response. */
  expected = 0.5;

  /**
   * P = c + (1 − c)·σ(x), for a Gaussian logit x. A score y from 0 to 1 has the likelihood Pʸ·(1 − P)¹⁻ʸ, raised to
   * `weight`. The curvature is its expected value, which unlike the observed one is never negative.
   */
  match(mean: number, variance: number, guessing: number, score: number, weight: number): void {
    const kappa = attenuation(variance);
    const known = portableLogistic(Math.max(-30, kappa * mean));
    const expected = guessing + (1 - guessing) * known;
    const share = (kappa * known) / expected;
    this.slope = weight * share * (score - expected);
    this.curvature = weight * share * share * expected * (1 - expected);
    this.expected = expected;
  }
}
