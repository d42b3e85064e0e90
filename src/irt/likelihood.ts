import { attenuation } from "../maths/logistic.ts";
import { portableLogistic } from "../maths/portable-logistic.ts";

/** A response's log likelihood, as a function of the mean of its logit. Reused, to spare allocation. */
export class Likelihood {
  gradient = 0.5;
  /** The expected (Fisher) information, which unlike the observed one is never negative. */
  information = 0.5;
  /** P(correct), before the response. */
  expected = 0.5;

  /**
   * The three-parameter curve averaged over a Gaussian logit: P = c + (1 − c)·σ(κ·mean). A score y from 0 to 1 has the
   * quasi-binomial likelihood Pʸ·(1 − P)¹⁻ʸ, with gradient s·(y − P) and information I = s²·P·(1 − P), s = κ·σ/P.
   * A response that counts `weight` times shares one logit among its copies: both are times w / (1 + (w − 1)·I·variance).
   */
  match(mean: number, variance: number, guessing: number, score: number, weight: number): void {
    const kappa = attenuation(variance);
    const known = portableLogistic(Math.max(-30, kappa * mean));
    const expected = guessing + (1 - guessing) * known;
    const share = (kappa * known) / expected;
    const information = share * share * expected * (1 - expected);
    const copies = weight / (1 + (weight - 1) * information * variance);
    this.gradient = copies * share * (score - expected);
    this.information = copies * information;
    this.expected = expected;
  }
}
