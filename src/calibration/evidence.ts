import { layout } from "./codec/view.ts";

/** A response, stamped with what is believed of its learner, on the working scale. It names no learner. */
const EVIDENCE = layout([
  "item",
  "score",
  "marks",
  // 0 if unknown.
  "timeMs",
  "option",
  "keyRevision",
  "ability",
  "abilityVariance",
  // How much it says of the item: 1, or less for a rapid click or a repeat.
  "weight",
  "guessing",
  "priorMean",
  "priorSlope",
  // ln(seconds) for a learner of average speed; 0 if the time says nothing about the item.
  "slowness",
  // The learner's contexts, which only the forecast uses.
  "surprise",
  "manner",
  "trait",
]);

export const EVIDENCE_WIDTH = EVIDENCE.width;
export const EVIDENCE_AT = EVIDENCE.at;
export const evidenceView = EVIDENCE.view;
export type Evidence = ReturnType<typeof evidenceView>;

export function evidenceItem(evidence: Float64Array, offset: number): number {
  return evidence[offset + EVIDENCE_AT.item] | 0;
}
