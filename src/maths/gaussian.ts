/** A Gaussian belief about a quantity, in logits unless stated. */
export interface Belief {
  mean: number;
  sd: number;
}

/** A 90% interval reaches this many sds to each side of the mean. */
export const Z_90 = 1.6449;

/** Φ(x), the standard normal distribution function, to within 1e-7 (Abramowitz and Stegun 26.2.17). */
export function normalCdf(x: number): number {
  const t = 1 / (1 + 0.2316419 * Math.abs(x));
  const series = t * (0.31938153 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))));
  const tail = (series * Math.exp(-0.5 * x * x)) / Math.sqrt(2 * Math.PI);
  return x > 0 ? 1 - tail : tail;
}
