import type { Belief } from "./belief.ts";
import { Evidence } from "./evidence.ts";

export const STATE_WIDTH = 40;

export function foldEvidence(
  states: Float64Array,
  stateOffset: number,
  evidence: Float64Array,
  evidenceOffset: number,
): void {
  states[stateOffset]++;
  states[stateOffset + 1] += evidence[evidenceOffset + Evidence.gradient];
  states[stateOffset + 2] += evidence[evidenceOffset + Evidence.curvature];
}

export function adoptFit(
  states: Float64Array,
  stateOffset: number,
  fit: { difficulty: Belief; discrimination: Belief },
): void {
  states[stateOffset + 1] = fit.difficulty.mean / fit.difficulty.sd ** 2;
  states[stateOffset + 2] = 1 / fit.difficulty.sd ** 2;
}
