import { correlation } from "./moments.ts";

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
