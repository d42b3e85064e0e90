/** Σ w·x / Σ w. NaN if there are no values. */
export function weightedMean(values: ArrayLike<number>, weights: ArrayLike<number>): number {
  let sum = 0;
  let total = 0;
  for (let at = 0; at < values.length; at++) {
    sum += weights[at] * values[at];
    total += weights[at];
  }
  return sum / total;
}
