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

/** The value below which a share `p` of the values lie, interpolating between neighbours. */
export function quantile(values: ArrayLike<number>, p: number): number {
  const sorted = Float64Array.from(values).sort();
  const position = p * (sorted.length - 1);
  const below = Math.floor(position);
  return sorted[below] + (position - below) * (sorted[Math.ceil(position)] - sorted[below]);
}

/** Ranks from 0. Ties share the mean of their ranks. */
function ranks(values: ArrayLike<number>): Float64Array {
  const order = Int32Array.from(values, (_, at) => at).sort((a, b) => values[a] - values[b]);
  const result = new Float64Array(values.length);
  for (let start = 0, end = 1; start < order.length; start = end++) {
    while (end < order.length && values[order[end]] === values[order[start]]) end++;
    for (let at = start; at < end; at++) result[order[at]] = (start + end - 1) / 2;
  }
  return result;
}

/** Spearman's ρ: Pearson's r of the ranks. NaN if either side has no spread. */
export function spearman(xs: ArrayLike<number>, ys: ArrayLike<number>): number {
  return correlation(ranks(xs), ranks(ys));
}
