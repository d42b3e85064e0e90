/** NaN if there are no values. */
export function mean(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum / values.length;
}

/** The population covariance: it divides by n. */
function covariance(xs: ArrayLike<number>, ys: ArrayLike<number>): number {
  const [x, y] = [mean(xs), mean(ys)];
  let sum = 0;
  for (let i = 0; i < xs.length; i++) sum += (xs[i] - x) * (ys[i] - y);
  return sum / xs.length;
}

/** The population sd: it divides by n. */
export function sd(values: ArrayLike<number>): number {
  return Math.sqrt(covariance(values, values));
}

/** Pearson's r. NaN if either side has no spread. */
export function correlation(xs: ArrayLike<number>, ys: ArrayLike<number>): number {
  return covariance(xs, ys) / (sd(xs) * sd(ys));
}
