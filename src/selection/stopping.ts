import { probability } from "../irt/curve.ts";
import type { ScoredItem } from "../irt/eap.ts";
import type { Belief } from "../maths/gaussian.ts";
import { clamp } from "../maths/clamp.ts";
import type { Settings } from "../records/settings.ts";
import { CUT_ALTERNATIVES } from "./tuning.ts";

/** No test is longer than this, whatever its stopping rule. */
export const LONGEST_TEST = 1000;
/** A candidate who is at the cut is never clearly on one side, so a cut alone needs a limit. */
const LONGEST_CUT_TEST = 50;
const DEFAULT_CONFIDENCE = 0.95;

/** Why there is no next item. */
export type DoneReason =
  | "precision"
  | "cut"
  | "max_items"
  | "max_exposure"
  | "max_new_share"
  | "bank_used_up"
  | "topics_used_up"
  | "candidates_used_up"
  | "all_mastered";

type Stop = Settings["stop"];

/** How far a test has come. */
export interface Progress {
  /** The answers that make up the score. */
  scored: readonly ScoredItem[];
  /** The number of answers, with those to pretest items. */
  length: number;
  ability: Belief;
}

export function maxItems(stop: Stop): number {
  const cutAlone = stop.cut !== undefined && stop.sd === undefined;
  return stop.max_items ?? (cutAlone ? clamp(2 * minItems(stop), LONGEST_CUT_TEST, LONGEST_TEST) : LONGEST_TEST);
}

export function minItems(stop: Stop): number {
  return stop.min_items ?? 1;
}

/** The rule that ends a test here, if any does. */
export function stopReason(stop: Stop, { scored, length, ability }: Progress): DoneReason | undefined {
  if (scored.length >= minItems(stop)) {
    const { cut, sd, confidence = DEFAULT_CONFIDENCE } = stop;
    if (cut !== undefined && evidenceFor(ability.mean >= cut ? 1 : -1, cut, scored) >= 1 / (1 - confidence))
      return "cut";
    if (sd !== undefined && ability.sd <= sd) return "precision";
  }
  return length >= maxItems(stop) ? "max_items" : undefined;
}

/**
 * Wald's weighted sequential probability ratio, Λ = Σ wₖ·L(cut ± dₖ) / L(cut), for one side of the cut. For a candidate
 * anywhere on the other side it is a supermartingale, so the chance that it ever reaches 1/α is at most α (Ville's
 * inequality), however the items are chosen and however often it is looked at.
 */
function evidenceFor(side: 1 | -1, cut: number, scored: readonly ScoredItem[]): number {
  const atCut = logLikelihood(scored, cut);
  let ratio = 0;
  for (const { distance, weight } of CUT_ALTERNATIVES)
    ratio += weight * Math.exp(logLikelihood(scored, cut + side * distance) - atCut);
  return ratio;
}

/** ln L(θ) = Σ x·ln P + (1 − x)·ln(1 − P). */
function logLikelihood(scored: readonly ScoredItem[], ability: number): number {
  let sum = 0;
  for (const { a, b, c, score } of scored) {
    const p = clamp(probability(a, c, ability - b), 1e-12, 1 - 1e-12);
    if (score! > 0) sum += score! * Math.log(p);
    if (score! < 1) sum += (1 - score!) * Math.log(1 - p);
  }
  return sum;
}
