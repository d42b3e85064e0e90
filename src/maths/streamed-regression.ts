import { clamp } from "./clamp.ts";

const MAX_SWEEPS = 60;
const TOLERANCE = 1e-4;

/** The length of the sums for a regression on `size` features: each row of a lower triangle, then its target. */
export function regressionWidth(size: number): number {
  return (size * (size + 3)) / 2;
}

/**
 * Adds one observation to a regression's sums: h·x·xᵀ and (g + h·x·w)·x, where g and h are the log likelihood's gradient
 * and information at the weights w then in force. Sums made under different weights can therefore be added together.
 */
export function addObservation(
  sums: Float64Array,
  offset: number,
  features: Float64Array,
  weights: readonly number[],
  gradient: number,
  information: number,
): void {
  const size = features.length;
  let target = gradient;
  for (let i = 0; i < size; i++) target += information * features[i] * weights[i];
  for (let i = 0, at = offset; i < size; at += i + 2, i++) {
    if (features[i] === 0) continue;
    const scaled = information * features[i];
    for (let j = 0; j <= i; j++) sums[at + j] += scaled * features[j];
    sums[at + i + 1] += target * features[i];
  }
}

/** The sums of the regression on the chosen features alone, in that order. A feature that the sums lack gets zeros. */
export function regressionOn(sums: readonly number[], chosen: readonly number[]): number[] {
  const entry = (row: number, column: number): number => (column < 0 ? 0 : sums[regressionWidth(row) + column]);
  return chosen.flatMap((feature, at) => [
    ...chosen.slice(0, at + 1).map((other) => entry(Math.max(feature, other), Math.min(feature, other))),
    feature < 0 ? 0 : entry(feature, feature + 1),
  ]);
}

/**
 * Ridge regression by coordinate descent from `start`: each weight has the prior N(0, sd²), and lies within ±bound.
 * The first feature is an intercept. It is eliminated exactly, so that the others are judged on how they vary.
 */
export function solveRegression(
  sums: Float64Array,
  offset: number,
  { sd, bound }: { sd: number; bound: number },
  start: readonly number[],
): number[] {
  const size = start.length;
  const entry = (i: number, j: number): number => sums[offset + regressionWidth(i) + j];
  const interceptPrecision = entry(0, 0) + 1 / sd ** 2;
  const matrix = new Float64Array(size * size);
  const targets = new Float64Array(size);
  for (let i = 1; i < size; i++) {
    const lean = entry(i, 0) / interceptPrecision;
    targets[i] = entry(i, i + 1) - lean * entry(0, 1);
    for (let j = 1; j <= i; j++) matrix[i * size + j] = matrix[j * size + i] = entry(i, j) - lean * entry(j, 0);
  }

  const weights = Float64Array.from(start);
  for (let sweep = 0, moved = Infinity; sweep < MAX_SWEEPS && moved > TOLERANCE; sweep++) {
    moved = 0;
    for (let i = 1; i < size; i++) {
      const own = Math.max(0, matrix[i * size + i]);
      let pull = targets[i] + own * weights[i];
      for (let j = 1; j < size; j++) pull -= matrix[i * size + j] * weights[j];
      const weight = clamp(pull / (own + 1 / (sd * sd)), -bound, bound);
      moved = Math.max(moved, Math.abs(weight - weights[i]) / sd);
      weights[i] = weight;
    }
  }
  let intercept = entry(0, 1);
  for (let i = 1; i < size; i++) intercept -= entry(i, 0) * weights[i];
  weights[0] = clamp(intercept / interceptPrecision, -bound, bound);
  return Array.from(weights);
}
