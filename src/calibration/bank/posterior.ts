import { clamp } from "../../maths/clamp.ts";
import type { CurveEvidence } from "../item-state.ts";

const MAX_STEPS = 12;
const TOLERANCE = 0.003;

/** The belief about an item's difficulty b and discrimination a, on the working scale. */
export interface Posterior {
  difficulty: number;
  variance: number;
  slope: number;
  /** The variance of ln a. */
  slopeVariance: number;
  /** The variance of the logit, were a known. */
  logitVariance: number;
}

/**
 * Laplace's approximation, joining the evidence about (a, d = a·b) to b ~ N(mean, variance) and ln a ~ N(ln slope,
 * slopeSd²). Given a, b is Gaussian, so Gauss-Newton steps on ln a alone find the mode. Keeping a positive keeps b finite
 * on a flat item.
 */
export function posteriorOf(
  { precisionAA: aa, precisionAD: ad, precisionDD: dd, shiftA, shiftD }: CurveEvidence,
  mean: number,
  variance: number,
  slope: number,
  slopeSd: number,
): Posterior {
  const slopePrecision = 1 / (slopeSd * slopeSd);
  let a = slope;
  let logRatio = 0;
  for (let steps = 0; ; steps++) {
    const precision = a * a * dd + 1 / variance;
    const b = (a * (shiftD - ad * a) + mean / variance) / precision;
    const cross = a * a * (ad + b * dd);
    const own = a * a * (aa + b * (2 * ad + b * dd));
    const gradient = a * (shiftA + b * shiftD) - own - (a * a * dd) / precision;
    const information = Math.max(0, own - (cross * cross) / precision) + slopePrecision;
    const step = (gradient - logRatio * slopePrecision) / (information + Math.max(0, -gradient));
    if (Math.abs(step) < TOLERANCE || steps === MAX_STEPS)
      return {
        difficulty: b,
        variance: Math.min(variance, 1 / precision + (cross / precision) ** 2 / information),
        slope: a,
        slopeVariance: 1 / information,
        logitVariance: (a * a) / precision,
      };
    logRatio += clamp(step, -0.7, 0.7);
    a = slope * Math.exp(logRatio);
  }
}
