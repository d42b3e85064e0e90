const WIDENING = 0.36;

/** The κ for which E σ(x) ≈ σ(κ·E x), when x is Gaussian with this variance. */
export function attenuation(variance: number): number {
  return 1 / Math.sqrt(1 + WIDENING * variance);
}

/** ∂ ln κ / ∂ variance. */
export function attenuationDerivative(variance: number): number {
  return -WIDENING / (2 * (1 + WIDENING * variance));
}
