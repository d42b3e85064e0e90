import { clamp } from "./clamp.ts";

/** What is believed of one weight before any data. */
export interface WeightPrior {
  mean: number;
  sd: number;
  low?: number;
  high?: number;
}

const MAX_SWEEPS = 60;
const TOLERANCE = 1e-4;

/** The length of the sums for a regression on `size` features: each row of a lower triangle, then its target. */
export function regressionWidth(size: number): number {
  return (size * (size + 3)) / 2;
}

/**
 * Adds one observation to a regression's sums: h·x·xᵀ and (g + h·x·w)·x, where g and h are the log likelihood's slope
 * and curvature at the weights w then in force. Sums made under different weights can therefore be added together.
 */
export function addObservation(
  sums: Float64Array,
  offset: number,
  features: Float64Array,
  weights: readonly number[],
  slope: number,
  curvature: number,
): void {
  const size = features.length;
  let target = slope;
  for (let i = 0; i < size; i++) target += curvature * features[i] * weights[i];
  for (let i = 0, at = offset; i < size; at += i + 2, i++) {
    if (features[i] === 0) continue;
    const scaled = curvature * features[i];
    for (let j = 0; j <= i; j++) sums[at + j] += scaled * features[j];
    sums[at + i + 1] += target * features[i];
  }
}

/**
 * The most probable weights within their bounds, by coordinate descent from `start`. A weight that the data cannot tell
 * from zero by `threshold` standard errors is zero, and one beyond that is barely shrunk (a non-negative garrote).
 */
export function solveRegression(
  sums: Float64Array,
  offset: number,
  priors: readonly WeightPrior[],
  start: readonly number[],
  threshold = 0,
): number[] {
  const weights = Float64Array.from(start);
  for (let sweep = 0, moved = Infinity; sweep < MAX_SWEEPS && moved > TOLERANCE; sweep++) {
    moved = 0;
    for (let i = 0; i < priors.length; i++) {
      const { mean, sd, low = -Infinity, high = Infinity } = priors[i];
      const row = offset + regressionWidth(i);
      const precision = sums[row + i] + 1 / (sd * sd);
      let pull = sums[row + i + 1] + mean / (sd * sd);
      for (let j = 0; j < i; j++) pull -= sums[row + j] * weights[j];
      for (let j = i + 1, at = row + 2 * i + 2; j < priors.length; at += j + 2, j++) pull -= sums[at] * weights[j];
      const noise = threshold * threshold * sums[row + i];
      const weight = clamp(pull * pull > noise ? (pull - noise / pull) / precision : 0, low, high);
      moved = Math.max(moved, Math.abs(weight - weights[i]) / sd);
      weights[i] = weight;
    }
  }
  return Array.from(weights);
}
