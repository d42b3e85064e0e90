export const EVIDENCE_WIDTH = 16;

/** Where each figure lies in a row of evidence: a response, and what was believed just before it, on the working scale. */
export const enum Evidence {
  item,
  score,
  marks,
  /** 0 if unknown. */
  timeMs,
  option,
  keyRevision,
  ability,
  abilityVariance,
  /** How likely it is that the learner tried. */
  effort,
  guessing,
  priorMean,
  priorSlope,
  /** ln(seconds) for a learner of average speed; 0 if it says nothing about the item. */
  slowness,
  /** What else about the learner may matter more on some items than on others. */
  contexts,
}

export const CONTEXTS = EVIDENCE_WIDTH - Evidence.contexts;

export function evidenceItem(evidence: Float64Array, offset: number): number {
  return evidence[offset + Evidence.item] | 0;
}

export function evidenceScore(evidence: Float64Array, offset: number): number {
  return evidence[offset + Evidence.score];
}

/** How likely it is that the learner tried: near 0 for a rapid click, and otherwise 1. */
export function evidenceEffort(evidence: Float64Array, offset: number): number {
  return evidence[offset + Evidence.effort];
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
