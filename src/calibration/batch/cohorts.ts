import type { Belief } from "../../maths/gaussian.ts";
import { INTERCEPT, type ItemSums, SLOPE } from "./item-sums.ts";
import type { LearnerRows } from "./learner-rows.ts";

/** The prior sds of a cohort's log sd and mean, around the reference cohort's. They matter only for a handful of learners. */
const PRIOR_SDS = [0.5, 5];

/**
 * The learners' distributions, in a multiple-group model (Bock and Zimowski). Cohort 0 is the reference, on which θ is
 * N(0, 1). Each other cohort has a block of coordinates after the link's, which holds its log sd and its mean.
 */
export class Cohorts {
  readonly count: number;
  /** By cohort: the learners who answered, and θ's distribution at the last point. */
  readonly learners: Int32Array;
  readonly beliefs: Belief[];

  constructor(
    private readonly rows: LearnerRows,
    /** Each learner's cohort. */
    readonly of: ArrayLike<number> = new Uint8Array(rows.learners),
  ) {
    let last = 0;
    for (let learner = 0; learner < rows.learners; learner++) last = Math.max(last, of[learner]);
    this.count = last + 1;
    this.learners = new Int32Array(this.count);
    for (let learner = 0; learner < rows.learners; learner++) if (this.answered(learner)) this.learners[of[learner]]++;
    this.beliefs = Array.from(this.learners, () => ({ mean: 0, sd: 1 }));
  }

  block(cohort: number): number {
    return this.rows.items + cohort;
  }

  read(point: Float64Array, width: number): void {
    for (let cohort = 1; cohort < this.count; cohort++) {
      const first = this.block(cohort) * width;
      this.beliefs[cohort] = { mean: point[first + INTERCEPT], sd: Math.exp(point[first + SLOPE]) };
    }
  }

  /**
   * Adds each cohort's gradient and information to the sums, from its learners' posteriors, and returns the log prior.
   * With z = (θ − μ)/σ, a learner's gradient is E[z² − 1] in log σ and E[z]/σ in μ. The information is 2ρ² and ρ/σ²,
   * where ρ = 1 − Var[z] is the share of the learner's ability that the responses reveal.
   */
  addSums(posteriors: { mean: Float64Array; sd: Float64Array }, sums: ItemSums): number {
    const { gradient, width } = sums;
    for (let learner = 0; this.count > 1 && learner < this.rows.learners; learner++) {
      if (this.of[learner] === 0 || !this.answered(learner)) continue;
      const { mean, sd } = this.beliefs[this.of[learner]];
      const block = this.block(this.of[learner]);
      const z = (posteriors.mean[learner] - mean) / sd;
      const hidden = (posteriors.sd[learner] / sd) ** 2;
      const revealed = Math.max(0.05, 1 - hidden);
      gradient[block * width + SLOPE] += z * z + hidden - 1;
      gradient[block * width + INTERCEPT] += z / sd;
      sums.addInformation(block, 2 * revealed ** 2, 0, revealed / sd ** 2);
    }
    let logPrior = 0;
    for (let cohort = 1; cohort < this.count; cohort++) {
      const { mean, sd } = this.beliefs[cohort];
      for (const [coordinate, value] of [Math.log(sd), mean].entries()) {
        const precision = PRIOR_SDS[coordinate] ** -2;
        logPrior -= 0.5 * precision * value * value;
        gradient[this.block(cohort) * width + coordinate] -= precision * value;
        sums.information[sums.cell(this.block(cohort), coordinate, coordinate)] += precision;
      }
    }
    return logPrior;
  }

  private answered(learner: number): boolean {
    return this.rows.start[learner + 1] > this.rows.start[learner];
  }
}
