import type { ItemTable } from "../calibration/item-table.ts";
import { MOST_VARIANCE, NEW_ITEM_SD } from "./tuning.ts";

/** An easy or flat item's difficulty may never be precise, so it also stops being new once its success rate is measured. */
export function isNew(table: ItemTable, item: number): boolean {
  return table.difficultySd(item) > NEW_ITEM_SD && !table.measured(item);
}

/**
 * How much one response is expected to shrink the variance v of an item's difficulty: v²·I / (1 + v·I). The response's
 * information, I = w / (1 + w·s²) with w = a²·p·(1 − p), is damped by the variance s² of the learner's ability.
 */
export function varianceGain(table: ItemTable, item: number, p: number, abilityVariance: number): number {
  // An easy or flat item's difficulty stays wide however often it is served.
  const variance = table.measured(item)
    ? Math.min(table.difficultySd(item) ** 2, MOST_VARIANCE / table.responses(item))
    : table.difficultySd(item) ** 2;
  const weight = table.discrimination(item) ** 2 * p * (1 - p);
  return (variance * variance * weight) / (1 + weight * (abilityVariance + variance));
}
