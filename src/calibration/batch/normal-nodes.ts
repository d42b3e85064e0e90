/** Five-point Gauss-Hermite quadrature: E f(Z) ≈ Σ share·f(z) for a standard normal Z. */
export const NORMAL_NODES = [
  { z: -2.85697, share: 0.0112574 },
  { z: -1.355626, share: 0.2220759 },
  { z: 0, share: 0.5333333 },
  { z: 1.355626, share: 0.2220759 },
  { z: 2.85697, share: 0.0112574 },
] as const;
