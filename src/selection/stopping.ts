import type { Belief } from "../maths/belief.ts";
import { normalCdf } from "../maths/normal.ts";
import type { DoneReason, SelectionSettings } from "./selection.ts";

/** No test is longer than this, whatever its stopping rule. */
export const LONGEST_TEST = 1000;
const DEFAULT_CONFIDENCE = 0.95;

type Stop = SelectionSettings["stop"];

export function maxItems(stop: Stop): number {
  return stop.max_items ?? LONGEST_TEST;
}

export function minItems(stop: Stop): number {
  return stop.min_items ?? 1;
}

/** The rule that ends a test after `answered` items, if any does. */
export function stopReason(stop: Stop, ability: Belief, answered: number): DoneReason | undefined {
  if (answered >= minItems(stop)) {
    const sure = stop.confidence ?? DEFAULT_CONFIDENCE;
    if (stop.cut !== undefined && normalCdf(Math.abs(ability.mean - stop.cut) / ability.sd) >= sure) return "cut";
    if (stop.sd !== undefined && ability.sd <= stop.sd) return "precision";
  }
  return answered >= maxItems(stop) ? "max_items" : undefined;
}
