/** What a response says of how it was reached: hints, earlier tries, and a template's variant. All in one number. */
import type { LearnerResponse } from "../../records/response.ts";
import type { Memory } from "./memory.ts";

/** Four bits each count hints and earlier tries, and the next marks a variant. */
const [MOST, TRIES_SHIFT, VARIANT] = [15, 4, 256];

export function aidOf({
  hints = 0,
  attempt = 1,
  variant,
}: Pick<LearnerResponse, "hints" | "attempt" | "variant">): number {
  const tries = Math.min(MOST, Math.max(0, attempt - 1));
  return Math.min(MOST, hints) | (tries << TRIES_SHIFT) | (variant === undefined ? 0 : VARIANT);
}

/** A variant is a new question, so what the learner remembers of its template does not apply. */
export function isVariant(aid: number): boolean {
  return (aid & VARIANT) > 0;
}

/** How much help the answer had. Earlier tries count as hints unless they were logged, as memory then allows for them. */
export function helpOf(aid: number, { count }: Memory): number {
  return (aid & MOST) + (count === 0 ? (aid >> TRIES_SHIFT) & MOST : 0);
}

/** An answer after n ≥ 1 hints keeps hintCredit·2/(1 + n) of its score. This is the part that follows n. */
export function helpedShare(help: number): number {
  return 2 / (1 + help);
}

export function creditedScore(score: number, help: number, hintCredit: number): number {
  return help === 0 ? score : score * hintCredit * helpedShare(help);
}
