/** σ(x) = 1 / (1 + e^−x). */
export function logistic(x: number): number {
  return 1 / (1 + Math.exp(-x));
}

/** The inverse of `logistic`. */
export function logit(p: number): number {
  return Math.log(p / (1 - p));
}

const WIDENING = 0.36;

/** The κ for which E σ(x) ≈ σ(κ·E x), when x is Gaussian with this variance. */
export function attenuation(variance: number): number {
  return 1 / Math.sqrt(1 + WIDENING * variance);
}

/** ∂ ln κ / ∂ variance. */
export function attenuationDerivative(variance: number): number {
  return -WIDENING / (2 * (1 + WIDENING * variance));
}
