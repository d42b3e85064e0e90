export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

/** NaN if there are no values. */
export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

/** The population covariance: it divides by n. */
function covariance(xs: ArrayLike<number>, ys: ArrayLike<number>): number {
  const [x, y] = [mean(xs), mean(ys)];
  let total = 0;
  for (let i = 0; i < xs.length; i++) total += (xs[i] - x) * (ys[i] - y);
  return total / xs.length;
}

/** The population sd: it divides by n. */
export function sd(values: ArrayLike<number>): number {
  return Math.sqrt(covariance(values, values));
}

/** Pearson's r. NaN if either side has no spread. */
export function correlation(xs: ArrayLike<number>, ys: ArrayLike<number>): number {
  return covariance(xs, ys) / (sd(xs) * sd(ys));
}

/** Of errors, this is their RMSE. */
export function rootMeanSquare(values: readonly number[]): number {
  return Math.sqrt(mean(values.map((value) => value * value)));
}
