/** The κ for which E σ(x) ≈ σ(κ·E x), when x is Gaussian with this variance. */
export function attenuation(variance: number): number {
  return 1 / Math.sqrt(1 + 0.36 * variance);
}
