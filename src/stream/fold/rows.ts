import { EVIDENCE_WIDTH, evidenceItem } from "../../calibration/evidence.ts";
import { foldEvidence, STATE_WIDTH } from "../../calibration/item-fold.ts";
import { slotOf } from "../../api/lanes.ts";

/** A row of evidence, and then its sequence number. */
export const NUMBERED_WIDTH = EVIDENCE_WIDTH + 1;

/** Numbered rows of one lane, and that lane's states. */
export interface Job {
  states: Float64Array;
  rows: Float64Array;
}

/** In doubles. */
const CACHE_LINE = 8;
/** So few rows' states stay in the nearest cache. */
const STEP = 64 * NUMBERED_WIDTH;
/** Keeps the compiler from dropping reads that only fill the cache. */
const sink = new Float64Array(1);

/**
 * The fold would wait for each state to come from memory in turn, so they are read ahead: a few rows' at a time, which lets
 * the waits overlap, and first the whole lane in order if the rows will want most of it.
 */
export function foldRows({ states, rows }: Job): void {
  if (states.length <= 2 * rows.length) sink[0] = touch(states, 0, states.length);
  for (let start = 0; start < rows.length; start += STEP) foldStep(states, rows, start);
}

function foldStep(states: Float64Array, rows: Float64Array, start: number): void {
  const end = Math.min(rows.length, start + STEP);
  let sum = 0;
  for (let at = start; at < end; at += NUMBERED_WIDTH)
    sum += touch(states, slotOf(evidenceItem(rows, at)) * STATE_WIDTH, STATE_WIDTH);
  sink[0] = sum;
  for (let at = start; at < end; at += NUMBERED_WIDTH)
    foldEvidence(states, slotOf(evidenceItem(rows, at)) * STATE_WIDTH, rows, at);
}

function touch(numbers: Float64Array, start: number, length: number): number {
  let sum = 0;
  for (let at = 0; at < length; at += CACHE_LINE) sum += numbers[start + at];
  return sum;
}
