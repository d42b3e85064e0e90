import type { ItemTable } from "../calibration/item-table.ts";

/** An item is new while its difficulty's sd is above this, unless its success rate is measured: about its first 30 responses. */
export const NEW_ITEM_SD = 0.42;

/** An item with an sd up to this, such as a fixed one, is an anchor: answers to it hold the bank's scale in place. */
export const ANCHOR_SD = 0.2688;

/** A learner whose ability has an sd below this tells a new item nearly as much as one known exactly. */
export const KNOWN_ABILITY_SD = 0.7;

/** After n responses, a typical item's variance is about 6/n. */
const MOST_VARIANCE = 12;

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
