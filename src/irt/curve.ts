import { logistic } from "../maths/logistic.ts";

/** An item's discrimination, difficulty and guessing, on the logistic metric (D = 1). */
export interface ItemParameters {
  a: number;
  b: number;
  c: number;
}

/** Birnbaum's three-parameter logistic curve: P = c + (1 − c)·σ(a·gap), where gap = θ − b. */
export function probability(a: number, c: number, gap: number): number {
  return c + (1 - c) * logistic(a * gap);
}

/** Fisher information about θ: I = a²·(1 − P)/P·((P − c)/(1 − c))². */
export function information(a: number, c: number, gap: number): number {
  const p = probability(a, c, gap);
  return p > 0 ? ((a * (p - c)) / (1 - c)) ** 2 * ((1 - p) / p) : 0;
}

/** The gap at which information peaks (Birnbaum): ln((1 + √(1 + 8c)) / 2) / a. */
export function peakGap(a: number, c: number): number {
  return Math.log((1 + Math.sqrt(1 + 8 * c)) / 2) / a;
}

/**
 * The slope of the curve once it is averaged over a normal gap with this sd (MacKay): a / √(1 + π·a²·sd²/8). Tests' scores
 * are documented with this form. The model's `attenuation` is the same approximation with 0.36 for π/8 ≈ 0.39.
 */
export function averagedSlope(a: number, sd: number): number {
  return a / Math.sqrt(1 + (Math.PI / 8) * (a * sd) ** 2);
}
