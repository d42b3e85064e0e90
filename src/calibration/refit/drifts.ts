/** A refit puts each standing drift alarm to the test. The item's older responses get a curve of their own. */
import { clamp } from "../../maths/clamp.ts";
import { sum } from "../../maths/statistics.ts";
import type { CurveEvidence, ItemState } from "../item-state.ts";
import { AGES, type CurveSums, shareWithin } from "./plan.ts";
import {
  ALARM_DELAY,
  ALONE,
  CONFIRMING_ERRORS,
  CONFIRMING_LOGITS,
  RETURN_GAP,
  SETTLING_RESPONSES,
} from "../parameters.ts";

export interface Drift {
  item: number;
  /** The curve of the responses from before it. */
  formerCurve: number;
  /** As in the item's state. */
  driftedAt: number;
  confirmed: boolean;
  /** How much higher the intercept was before it; 0 while it is not confirmed. */
  change: number;
  /** What the responses from before a confirmed drift say. */
  former?: CurveEvidence;
}

const LONGEST_STEP = 2;
const MOST_DRIFTS = 1000;

/** The alarms that stand, by item. Their former curves are numbered after the items. With `retest`, none counts as confirmed. */
export function standingDrifts(
  items: number,
  stateOf: (item: number) => ItemState,
  retest: boolean,
): Map<number, Drift> {
  const drifts = new Map<number, Drift>();
  for (let item = 0; item < items && drifts.size < MOST_DRIFTS; item++) {
    const { driftedAt, driftConfirmed } = stateOf(item);
    if (Math.abs(driftedAt) >= SETTLING_RESPONSES)
      drifts.set(item, {
        item,
        formerCurve: items + drifts.size,
        driftedAt,
        confirmed: !retest && driftConfirmed > 0,
        change: 0,
      });
  }
  return drifts;
}

/**
 * The age beyond which an item's responses came before its drift. `ages` counts them by age. An item that had its stretch
 * of the log to itself, as in a file that is sorted by item, shows only the order of its rows, and so has no responses before.
 */
export function dateDrift({ driftedAt }: Drift, ages: Float32Array | undefined, entries: number): number {
  // Corrections can leave an item with fewer responses than raised its alarm.
  if (!ages || sum(ages) < SETTLING_RESPONSES) return AGES;
  const stretch = shareWithin(ages.findLastIndex(Boolean)) - shareWithin(ages.findIndex(Boolean) - 1);
  if (sum(ages) > ALONE * stretch * entries) return AGES;
  let [age, older] = [AGES - 1, 0];
  while (age > 0 && (older += ages[age]) <= Math.abs(driftedAt) - ALARM_DELAY) age--;
  return age;
}

/** A score test of the change, until it is confirmed. After that, a Newton step on it. */
export function stepDrift(drift: Drift, before: CurveSums, after: CurveSums): void {
  if (!(before.informationDD > 0 && after.informationDD > 0)) {
    [drift.confirmed, drift.change] = [false, 0];
    return;
  }
  const gradient = drift.confirmed ? "gradientD" : "relativeGradient";
  const step = before[gradient] / before.informationDD - after[gradient] / (after.informationDD + 0.5);
  const change = drift.change + clamp(step, -LONGEST_STEP, LONGEST_STEP);
  const error = Math.sqrt(1 / before.informationDD + 1 / after.informationDD);
  const size = change * -Math.sign(drift.driftedAt);
  const least = drift.confirmed ? RETURN_GAP : Math.max(CONFIRMING_LOGITS, CONFIRMING_ERRORS * error);
  drift.confirmed = size > least;
  drift.change = drift.confirmed ? change : 0;
}

/**
 * In a `sorted` file the shape of a curve passes for a change. And when over a third of the items seem to have turned the
 * same way, it is the order of the rows, or the learners, and not the items.
 */
export function dropIfCommon(drifts: Map<number, Drift>, items: number, sorted: boolean): void {
  for (const side of [-1, 1]) {
    const alike = [...drifts.values()].filter(({ driftedAt }) => Math.sign(driftedAt) === side);
    if (sorted || alike.length > Math.max(2, items / 3))
      for (const drift of alike) [drift.confirmed, drift.change] = [false, 0];
  }
}
