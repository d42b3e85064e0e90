import type { Belief } from "./belief.ts";

export const EVIDENCE_WIDTH = 16;

/** Where each figure lies in a row of evidence. */
export const Evidence = {
  item: 0,
  score: 1,
  marks: 2,
  timeMs: 3,
  option: 4,
  keyRevision: 5,
  ability: 6,
  abilityVariance: 7,
  gradient: 8,
  curvature: 9,
} as const;

export function evidenceItem(evidence: Float64Array, offset: number): number {
  return evidence[offset + Evidence.item];
}

export function evidenceScore(evidence: Float64Array, offset: number): number {
  return evidence[offset + Evidence.score];
}

/** What was believed of the learner's ability on the item before the response. */
export function evidenceAbility(evidence: Float64Array, offset: number): Belief {
  return { mean: evidence[offset + Evidence.ability], sd: Math.sqrt(evidence[offset + Evidence.abilityVariance]) };
}

/** Restamps a copy of a stored row after its item's key is corrected. */
export function regrade(
  evidence: Float64Array,
  offset: number,
  score: number,
  marks: number,
  keyRevision: number,
): void {
  evidence[offset + Evidence.score] = score;
  evidence[offset + Evidence.marks] = marks;
  evidence[offset + Evidence.keyRevision] = keyRevision;
}
