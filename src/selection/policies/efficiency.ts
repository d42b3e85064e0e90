import { armSampler, thompsonArm } from "../../calibration/apme/bandit.ts";
import type { ItemTable } from "../../calibration/item-table.ts";
import type { Scope } from "../pool.ts";
import type { Choice, SelectionContext } from "../selection.ts";
import type { Allowed, Layout } from "../item-index.ts";

/** Row r holds the items with about 4^r responses, so that a lucky few answers do not hide a proven item. */
const ROWS = 5;
const PER_ROW = 6;

function meanEfficiency(table: ItemTable, item: number): number {
  return table.efficiencyMean(item) || 0;
}

export const efficiencyLayout: Layout = {
  rows: ROWS,
  scanUpTo: 32,
  row: (table, item) => Math.min(ROWS - 1, Math.ceil(Math.log2(1 + table.responses(item)) / 2)),
  position: (table, item) => 2 * Math.log(meanEfficiency(table, item)) + 4,
};

/**
 * APME's bandit, live. Each item is an arm, and each response to it a pull whose reward is its efficiency, scaled into
 * 0 to 1. The highest Beta draw is served.
 */
export function pickEfficient(
  { pool: { table }, random }: SelectionContext,
  scopes: readonly Scope[],
  allowed: Allowed,
): Choice | undefined {
  const arms: number[] = [];
  for (const { items, index } of scopes) {
    if (index) for (let row = 0; row < ROWS; row++) index.nearest(row, Infinity, PER_ROW, allowed, random, arms);
    else for (const item of items) if (allowed(item)) arms.push(item);
  }
  if (arms.length === 0) return undefined;
  const means = arms.map((item) => meanEfficiency(table, item));
  const scale = arms.reduce((most, item, arm) => Math.max(most, means[arm] + (table.efficiencySd(item) || 0)), 1e-12);
  const successes = arms.map((item, arm) => (table.responses(item) * means[arm]) / scale);
  const failures = arms.map((item, arm) => Math.max(0, table.responses(item) - successes[arm]));
  const arm = thompsonArm(successes, failures, armSampler(random));
  return { item: arms[arm], explore: means[arm] === 0 || means.some((mean) => mean > means[arm]) };
}
