import { BlockCovariance } from "./block-covariance.ts";
import type { Coordinates } from "./coordinates.ts";
import type { Forms } from "./forms.ts";
import { type Curves, ItemSums } from "./item-sums.ts";
import type { LearnerRows } from "./learner-rows.ts";
import { MarginalLikelihood } from "./marginal-likelihood.ts";
import { addLimits, addLinkPrior, addPriors } from "./priors.ts";
import type { Steps } from "./steps.ts";

/** Holds a block's step, far from the maximum, to about the inverse of this. */
const DAMPING = 0.5;

/** What the fit maximises: the marginal log likelihood plus the log priors. Its fields describe the last point evaluated. */
export class Objective {
  readonly curves: Curves;
  /** How many right-or-wrong responses a score on each item counts as. */
  readonly weights: Float64Array;
  readonly sums: ItemSums;
  readonly likelihood: MarginalLikelihood;
  readonly covariance: BlockCovariance;
  logLikelihood = 0;

  constructor(
    readonly rows: LearnerRows,
    readonly forms: Forms,
    readonly coordinates: Coordinates,
    private readonly priors: boolean,
  ) {
    this.curves = new Float64Array(3 * rows.items);
    this.sums = new ItemSums(rows.items + coordinates.cohorts.count, coordinates.width);
    this.weights = new Float64Array(rows.items).fill(1);
    this.likelihood = new MarginalLikelihood(rows, forms, coordinates.cohorts, this.curves, this.weights, this.sums);
    this.covariance = new BlockCovariance(coordinates, this.sums, coordinates.cohorts.learners[0]);
  }

  *evaluate(point: Float64Array): Steps<number> {
    this.coordinates.toCurves(point, this.curves);
    this.coordinates.cohorts.read(point, this.sums.width);
    this.logLikelihood = yield* this.likelihood.evaluate();
    return this.logLikelihood + this.complete(point, DAMPING);
  }

  /** Turns the likelihood's sums into the objective's gradient and covariance. Returns the log priors. */
  complete(point: Float64Array, damping: number): number {
    const { coordinates, curves, sums } = this;
    coordinates.transform(curves, sums);
    let logPrior = this.priors ? addPriors(coordinates, curves, sums) : addLimits(coordinates, point, sums);
    if (coordinates.anchored) logPrior += addLinkPrior(coordinates, point, sums);
    logPrior += coordinates.cohorts.addSums(this.likelihood, sums);
    coordinates.gather(sums);
    this.covariance.update(point, curves, damping);
    return logPrior;
  }
}
