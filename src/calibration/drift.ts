import { State } from "./item-state.ts";

/** The factor on the odds of success that the test looks for: 1.5 logits. */
const DRIFT_ODDS = 4.5;
/** An alarm needs a likelihood ratio of this times (1 + responses / 100)², as each response is a chance of a false one. */
const DRIFT_THRESHOLD = 1100;
/** The precision about d that the evidence from before a drift keeps. */
const KEPT_PRECISION = 0.3;
/** A drift is over once the item is back within this many logits of where it was, by a standard error. */
const RETURN_GAP = 0.8;
/** The rate of passing alarms, a response, that chance explains, and a number that is too few to judge by. */
const CHANCE_RETURNS = 5e-5;
const FEW_RETURNS = 8;
/** The logits of wander for each e-fold by which they exceed that, and the most. */
const WANDER_SCALE = 2;
const MAX_WANDER = 2.2;

/**
 * Page's test, both ways, in its product form, on the odds of success having moved by DRIFT_ODDS. After an alarm the
 * earlier evidence about d is set aside, so that the estimate follows. One unusual class can raise an alarm, so that
 * evidence comes back if the item does.
 */
export function watchForDrift(states: Float64Array, s: number, expected: number, score: number, effort: number): void {
  if (states[s + State.driftedAt] !== 0 && driftSize(states, s, 1) < RETURN_GAP) {
    undoDrift(states, s);
    states[s + State.returns]++;
  }
  const step = DRIFT_ODDS - 1;
  const surprise = effort * step * (score - expected);
  const easier = positivePart((1 + states[s + State.easier]) * (1 + surprise / (1 + step * expected)) - 1);
  const harder = positivePart((1 + states[s + State.harder]) * (1 - surprise / (DRIFT_ODDS - step * expected)) - 1);
  states[s + State.easier] = easier;
  states[s + State.harder] = harder;
  const responses = states[s + State.responses];
  const looks = 1 + responses / 100;
  const alarm = DRIFT_THRESHOLD * looks * looks - 1;
  if (easier >= alarm || harder >= alarm) beginDrift(states, s, easier > harder ? -responses : responses);
}

/** max(0, x) with no branch. The sign follows the response, so the CPU would guess it wrong half the time. */
function positivePart(x: number): number {
  return (x + Math.abs(x)) / 2;
}

function beginDrift(states: Float64Array, s: number, driftedAt: number): void {
  states[s + State.easier] = states[s + State.harder] = 0;
  states[s + State.driftedAt] = driftedAt;
  const share = Math.max(0, 1 - KEPT_PRECISION / states[s + State.precisionDD]);
  const ad = share * states[s + State.precisionAD];
  const dd = share * states[s + State.precisionDD];
  const shift = share * states[s + State.shiftD];
  if (share > 0) addEvidence(states, s, -ad, -dd, -shift);
  states[s + State.formerAD] += ad;
  states[s + State.formerDD] += dd;
  states[s + State.formerShift] += shift;
}

/** How far d has moved since before the drift, at the slope that the evidence gives, plus `errors` standard errors. */
function driftSize(states: Float64Array, s: number, errors: number): number {
  const ad = states[s + State.precisionAD];
  const dd = states[s + State.precisionDD];
  const shift = states[s + State.shiftD];
  const slopeVariance = 1 / (states[s + State.precisionAA] - (ad * ad) / dd + 1);
  const a = (states[s + State.shiftA] - (ad * shift) / dd + 1) * slopeVariance;
  // Where the learners since are stronger or weaker than those before, an error in the slope looks like a move.
  const lever = states[s + State.formerAD] / states[s + State.formerDD] - ad / dd;
  const move = shift / dd - states[s + State.formerShift] / states[s + State.formerDD] + a * lever;
  return Math.abs(move) + errors * Math.sqrt(1 / dd + lever * lever * slopeVariance);
}

/** Whether the item has an alarm that is not clearly larger than the bank's items usually `wander`. */
export function isWandering(states: Float64Array, s: number, wander: number): boolean {
  return wander > 0 && states[s + State.driftedAt] !== 0 && !(driftSize(states, s, -2) > wander);
}

/**
 * The logits by which items move for no lasting reason, as when classes differ, judged by how often alarms come to
 * nothing. It is 0 where chance explains those.
 */
export function usualWander(returns: number, responses: number): number {
  const excess = Math.max(1, (returns - FEW_RETURNS) / (CHANCE_RETURNS * responses + 1e-9));
  return Math.min(MAX_WANDER, WANDER_SCALE * Math.log(excess));
}

/** Brings back the evidence that was set aside. */
export function undoDrift(states: Float64Array, s: number): void {
  if (states[s + State.formerDD] > 0)
    addEvidence(states, s, states[s + State.formerAD], states[s + State.formerDD], states[s + State.formerShift]);
  states.fill(0, s + State.driftedAt, s + State.formerShift + 1);
}

/** Adds evidence about d given a, which leaves what is known of a alone. */
function addEvidence(states: Float64Array, s: number, ad: number, dd: number, shift: number): void {
  states[s + State.precisionAA] += (ad * ad) / dd;
  states[s + State.precisionAD] += ad;
  states[s + State.precisionDD] += dd;
  states[s + State.shiftA] += (ad * shift) / dd;
  states[s + State.shiftD] += shift;
}
