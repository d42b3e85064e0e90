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
  // How much it says of the item: 1, or less for a rapid click or a repeat. Negative after help: see `helpedWeight`.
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

/**
 * A row keeps its score as it was given. So an answer that had help is marked by a negative weight, and until the next refit
 * its item takes it as a miss, of the share that hints do not earn. Leaving it out would show the item only its successes.
 */
export function helpedWeight(weight: number, credit: number): number {
  return weight * (credit - 1);
}

/** The score that the item's estimate takes from a row, with the weight |weight|. */
export function foldedScore({ score, weight }: Evidence): number {
  return weight < 0 ? 0 : score;
}

/** A row's weight in statistics of the scores as they were given. */
export function talliedWeight({ weight }: Evidence): number {
  return weight < 0 ? 0 : weight;
}

export function evidenceItem(evidence: Float64Array, offset: number): number {
  return evidence[offset + EVIDENCE_AT.item] | 0;
}
