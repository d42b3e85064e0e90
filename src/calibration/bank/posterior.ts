import { State } from "../item-state.ts";
import { clamp } from "../../maths/clamp.ts";

const MAX_STEPS = 12;
const TOLERANCE = 0.003;

/** The belief about an item's difficulty b and discrimination a, on the working scale. Reused, to spare allocation. */
export class Posterior {
  difficulty = 0.5;
  variance = 0.5;
  slope = 0.5;
  /** The variance of ln a. */
  slopeVariance = 0.5;
  /** The variance of the logit, were a known. */
  logitVariance = 0.5;

  /**
   * Joins a state's evidence about (a, d = a·b) to b ~ N(mean, variance) and ln a ~ N(ln slope, slopeSd²). Given a, b is
   * Gaussian, so Gauss-Newton steps on ln a alone find the mode. Keeping a positive keeps b finite on a flat item.
   */
  join(state: Float64Array, mean: number, variance: number, slope: number, slopeSd: number): void {
    const aa = state[State.precisionAA];
    const ad = state[State.precisionAD];
    const dd = state[State.precisionDD];
    const shiftA = state[State.shiftA];
    const shiftD = state[State.shiftD];
    const slopePrecision = 1 / (slopeSd * slopeSd);
    let a = slope;
    let logRatio = 0;
    for (let steps = 0; ; steps++) {
      const precision = a * a * dd + 1 / variance;
      const b = (a * (shiftD - ad * a) + mean / variance) / precision;
      const cross = a * a * (ad + b * dd);
      const own = a * a * (aa + b * (2 * ad + b * dd));
      const gradient = a * (shiftA + b * shiftD) - own - (a * a * dd) / precision;
      const curvature = Math.max(0, own - (cross * cross) / precision) + slopePrecision;
      const step = (gradient - logRatio * slopePrecision) / (curvature + Math.max(0, -gradient));
      if (Math.abs(step) < TOLERANCE || steps === MAX_STEPS) {
        this.difficulty = b;
        this.variance = Math.min(variance, 1 / precision + (cross / precision) ** 2 / curvature);
        this.slope = a;
        this.slopeVariance = 1 / curvature;
        this.logitVariance = (a * a) / precision;
        return;
      }
      logRatio += clamp(step, -0.7, 0.7);
      a = slope * Math.exp(logRatio);
    }
  }
}
