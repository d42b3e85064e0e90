import { randomNormal } from "d3-random";
import type { Belief } from "../../maths/gaussian.ts";
import type { ItemTable } from "../../calibration/item-table.ts";
import { information, peakGap, probability } from "../../irt/curve.ts";
import { clamp } from "../../maths/clamp.ts";
import { mean } from "../../maths/statistics.ts";
import type { Random } from "../../maths/random.ts";
import { isNew, varianceGain } from "../new-items.ts";
import type { Scope } from "../pool.ts";
import type { Allowed, Layout } from "../item-index.ts";
import { NEW_ITEM_SD, PRETEST_SPREAD, TEST_DRAW_WIDTH } from "../tuning.ts";

/** Measured items lie in rows by their peak information, each row's ceiling a fixed ratio below the last. */
const MEASURED_ROWS = 26;
const TOP_INFORMATION = 8;
const ROW_RATIO = 1.2;
const CEILINGS = Array.from({ length: MEASURED_ROWS }, (_, row) =>
  row === 0 ? Infinity : TOP_INFORMATION / ROW_RATIO ** row,
);
/** New items follow, in rows by their sd, so that the least known are never hidden behind the rest. */
const NEW_ROWS = 4;
/** In the logarithm of the sd. */
const NEW_ROW_STEP = 0.32;
const PER_ROW = 4;

function peakInformation(table: ItemTable, item: number): number {
  const [a, c] = [table.discrimination(item), table.guessing(item)];
  return table.marks(item) * information(a, c, peakGap(a, c));
}

/** An item's information at an ability, as a share of its peak. */
export function fitTo(table: ItemTable, item: number, ability: number): number {
  const gap = ability - table.difficulty(item);
  return (
    (table.marks(item) * information(table.discrimination(item), table.guessing(item), gap)) /
    peakInformation(table, item)
  );
}

export const informationLayout: Layout = {
  rows: MEASURED_ROWS + NEW_ROWS,
  scanUpTo: 32,
  row(table, item) {
    if (isNew(table, item)) {
      return (
        MEASURED_ROWS +
        clamp(Math.floor(Math.log(table.difficultySd(item) / NEW_ITEM_SD) / NEW_ROW_STEP), 0, NEW_ROWS - 1)
      );
    }
    const peak = peakInformation(table, item);
    return clamp(Math.floor(Math.log(TOP_INFORMATION / peak) / Math.log(ROW_RATIO)), 0, MEASURED_ROWS - 1) | 0;
  },
  position: (table, item) => table.difficulty(item) + peakGap(table.discrimination(item), table.guessing(item)),
};

export interface Weighing {
  /** The items that would be served with this one, itself included. Their mean information stands for its own. */
  together(item: number): readonly number[] | undefined;
  /** A factor of at most 1 on an item's information. */
  discount(item: number): number;
}

/** One draw of a test taker's ability, and the best items for it. */
export class InformationDraw {
  private readonly normal: () => number;
  private readonly ability: number;
  private readonly variance: number;
  private readonly setValues = new Map<readonly number[], number>();
  private best = -1;
  private highest = -1;
  private ties = 0;

  constructor(
    private readonly table: ItemTable,
    belief: Belief,
    private readonly random: Random,
    private readonly weighing: Weighing,
  ) {
    this.normal = randomNormal.source(random)();
    this.ability = belief.mean + TEST_DRAW_WIDTH * belief.sd * this.normal();
    this.variance = belief.sd ** 2;
  }

  /** The measured item that tells most about the learner, or −1. */
  mostInformative(scopes: readonly Scope[], allowed: Allowed): number {
    this.best = -1;
    this.highest = -Infinity;
    for (const { items, index } of scopes) {
      if (!index) {
        for (const item of items) if (!isNew(this.table, item) && allowed(item)) this.weighMeasured(item);
        continue;
      }
      for (let row = 0; row < MEASURED_ROWS && CEILINGS[row] > this.highest; row++) {
        if (index.counts[row] === 0) continue;
        const found: number[] = [];
        index.nearest(row, this.ability, PER_ROW, allowed, this.random, found);
        for (const item of found) this.weighMeasured(item);
      }
    }
    return this.best;
  }

  /** The new item that this learner would measure best, or −1. Its difficulty may lie within `reach` of the ability. */
  bestToMeasure(scopes: readonly Scope[], allowed: Allowed, reach: number): number {
    const { table } = this;
    const found: number[] = [];
    for (const { items, index } of scopes) {
      if (!index) for (const item of items) if (isNew(table, item) && allowed(item)) found.push(item);
      for (let row = MEASURED_ROWS; index && row < MEASURED_ROWS + NEW_ROWS; row++) {
        index.nearest(row, this.ability + PRETEST_SPREAD * this.normal(), PER_ROW, allowed, this.random, found);
      }
    }
    this.best = -1;
    this.highest = -Infinity;
    for (const item of found) {
      const sd = table.difficultySd(item);
      const gap = this.ability - table.difficulty(item);
      if (Math.abs(gap) > reach + sd) continue;
      const p = probability(table.discrimination(item), 0, gap + TEST_DRAW_WIDTH * sd * this.normal());
      this.weigh(item, varianceGain(table, item, p, this.variance));
    }
    return this.best;
  }

  private weighMeasured(item: number): void {
    const set = this.weighing.together(item);
    if (set && !this.setValues.has(set)) this.setValues.set(set, mean(set.map((member) => this.valueOf(member))));
    this.weigh(item, set ? this.setValues.get(set)! : this.valueOf(item));
  }

  private valueOf(item: number): number {
    const { table } = this;
    if (isNew(table, item)) return 0;
    const sd = table.difficultySd(item);
    const difficulty = table.difficulty(item) + (sd > 0 ? sd * this.normal() : 0);
    const value = information(table.discrimination(item), table.guessing(item), this.ability - difficulty);
    return table.marks(item) * value * this.weighing.discount(item);
  }

  /** Keeps the highest value, and any one of equals with the same chance. */
  private weigh(item: number, value: number): void {
    if (value > this.highest) {
      this.highest = value;
      this.best = item;
      this.ties = 1;
    } else if (value === this.highest && this.random() * ++this.ties < 1) this.best = item;
  }
}
