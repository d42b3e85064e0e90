import type { CurveEvidence, ItemState } from "./item-state.ts";
import { DRIFT_ODDS, DRIFT_THRESHOLD, KEPT_PRECISION, RETURN_GAP } from "./parameters.ts";

/**
 * Page's CUSUM test, both ways, in its product form: R ← max(1, R·LR), where LR is the response's likelihood ratio for
 * the odds of success having moved by DRIFT_ODDS. After an alarm the earlier evidence about d is set aside, so that the
 * estimate follows. One unusual class can raise an alarm, so that evidence comes back if the item does.
 */
export function watchForDrift(state: ItemState, expected: number, score: number, weight: number): void {
  if (state.driftedAt !== 0 && driftBound(state) < RETURN_GAP) undoDrift(state);
  const step = DRIFT_ODDS - 1;
  const surprise = weight * step * (score - expected);
  const easier = positivePart((1 + state.easier) * (1 + surprise / (1 + step * expected)) - 1);
  const harder = positivePart((1 + state.harder) * (1 - surprise / (DRIFT_ODDS - step * expected)) - 1);
  state.easier = easier;
  state.harder = harder;
  const looks = 1 + state.responses / 100;
  const alarm = DRIFT_THRESHOLD * looks * looks - 1;
  if (easier < alarm && harder < alarm) return;
  state.easier = state.harder = state.driftConfirmed = 0;
  state.driftedAt = easier > harder ? -state.responses : state.responses;
  const share = 1 - KEPT_PRECISION / state.precisionDD;
  if (share > 0) setAside(state, share * state.precisionAD, share * state.precisionDD, share * state.shiftD);
}

/** max(0, x) with no branch. The sign follows the response, so the CPU would guess it wrong half the time. */
function positivePart(x: number): number {
  return (x + Math.abs(x)) / 2;
}

/** Moves this much of the evidence about d out of the estimate. */
function setAside(state: ItemState, ad: number, dd: number, shift: number): void {
  addInterceptEvidence(state, -ad, -dd, -shift);
  state.formerAD += ad;
  state.formerDD += dd;
  state.formerShift += shift;
}

/** Brings back the evidence that was set aside. */
export function undoDrift(state: ItemState): void {
  if (state.formerDD > 0) addInterceptEvidence(state, state.formerAD, state.formerDD, state.formerShift);
  state.driftedAt = state.driftConfirmed = state.formerAD = state.formerDD = state.formerShift = 0;
}

/** How far d has moved since before the drift, at the slope that the evidence gives, plus one standard error. */
function driftBound(state: ItemState): number {
  const { precisionAD: ad, precisionDD: dd, shiftD } = state;
  const slopeVariance = 1 / (state.precisionAA - (ad * ad) / dd + 1);
  const a = (state.shiftA - (ad * shiftD) / dd + 1) * slopeVariance;
  // Where the learners since are stronger or weaker than those before, an error in the slope looks like a move.
  const lever = state.formerAD / state.formerDD - ad / dd;
  const move = shiftD / dd - state.formerShift / state.formerDD + a * lever;
  return Math.abs(move) + Math.sqrt(1 / dd + lever * lever * slopeVariance);
}

/** Adds evidence about d given a, which leaves what is known of a alone. */
export function addInterceptEvidence(curve: CurveEvidence, ad: number, dd: number, shift: number): void {
  curve.precisionAA += (ad * ad) / dd;
  curve.precisionAD += ad;
  curve.precisionDD += dd;
  curve.shiftA += (ad * shift) / dd;
  curve.shiftD += shift;
}
