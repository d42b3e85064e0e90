import { randomNormal } from "d3-random";
import type { Belief } from "../../maths/belief.ts";
import type { ItemTable } from "../../calibration/item-table.ts";
import { clamp } from "../../maths/clamp.ts";
import type { Random } from "../../maths/random.ts";
import { isNew, NEW_ITEM_SD, varianceGain } from "../new-items.ts";
import type { Scope } from "../pool.ts";
import type { Allowed, Layout } from "../shelf.ts";

/** Ability is drawn with this share of its sd. A draw at full width makes tests longer, and buys only variety. */
const DRAW_WIDTH = 0.25;

/** Measured items lie in rows by their peak information, each row's ceiling a fixed ratio below the last. */
const MEASURED_ROWS = 26;
const TOP_INFORMATION = 8;
const ROW_RATIO = 1.2;
const CEILINGS = Array.from({ length: MEASURED_ROWS }, (_, row) =>
  row === 0 ? Infinity : TOP_INFORMATION / ROW_RATIO ** row,
);
/** New items follow, in rows by their sd, so that the least known are never hidden behind the rest. */
const NEW_ROWS = 4;
const NEW_SPREAD = 0.3;
const PER_ROW = 4;

/** Fisher information, a²·(1 − P)/P·((P − c)/(1 − c))², of an item that lies `gap` below the ability. */
export function information(a: number, c: number, gap: number): number {
  const known = 1 / (1 + Math.exp(Math.min(-a * gap, 700)));
  return (a * a * (1 - c) * (1 - known) * known * known) / (c + (1 - c) * known);
}

/** How far above its difficulty an item's information peaks (Birnbaum). */
function peakGap(table: ItemTable, item: number): number {
  return Math.log((1 + Math.sqrt(1 + 8 * table.guessing(item))) / 2) / table.discrimination(item);
}

function peakInformation(table: ItemTable, item: number): number {
  return information(table.discrimination(item), table.guessing(item), peakGap(table, item));
}

/** An item's information at an ability, as a share of its peak. */
export function fitTo(table: ItemTable, item: number, ability: number): number {
  const gap = ability - table.difficulty(item);
  return information(table.discrimination(item), table.guessing(item), gap) / peakInformation(table, item);
}

export const informationLayout: Layout = {
  rows: MEASURED_ROWS + NEW_ROWS,
  scanUpTo: 32,
  row(table, item) {
    if (isNew(table, item)) {
      return (
        MEASURED_ROWS + Math.min(NEW_ROWS - 1, Math.floor(Math.log(table.difficultySd(item) / NEW_ITEM_SD) / 0.32))
      );
    }
    const peak = peakInformation(table, item);
    return clamp(Math.floor(Math.log(TOP_INFORMATION / peak) / Math.log(ROW_RATIO)), 0, MEASURED_ROWS - 1) | 0;
  },
  position: (table, item) => table.difficulty(item) + peakGap(table, item),
};

/** One draw of a test taker's ability, and the best items for it. */
export class InformationDraw {
  private readonly normal: () => number;
  private readonly ability: number;
  private readonly variance: number;
  private best = -1;
  private highest = -1;
  private ties = 0;

  constructor(
    private readonly table: ItemTable,
    belief: Belief,
    private readonly random: Random,
    /** A factor of at most 1 on each item's information. */
    private readonly discount: (item: number) => number,
  ) {
    this.normal = randomNormal.source(random)();
    this.ability = belief.mean + DRAW_WIDTH * belief.sd * this.normal();
    this.variance = belief.sd ** 2;
  }

  /** The measured item that tells most about the learner, or −1. */
  mostInformative(scopes: readonly Scope[], allowed: Allowed): number {
    this.best = -1;
    this.highest = -Infinity;
    for (const { items, shelf } of scopes) {
      if (!shelf) {
        for (const item of items) if (!isNew(this.table, item) && allowed(item)) this.weighMeasured(item);
        continue;
      }
      for (let row = 0; row < MEASURED_ROWS && CEILINGS[row] > this.highest; row++) {
        if (shelf.counts[row] === 0) continue;
        const found: number[] = [];
        shelf.nearest(row, this.ability, PER_ROW, allowed, this.random, found);
        for (const item of found) this.weighMeasured(item);
      }
    }
    return this.best;
  }

  /** The new item that this learner would measure best, or −1. Its difficulty may lie within `reach` of the ability. */
  bestToMeasure(scopes: readonly Scope[], allowed: Allowed, reach: number): number {
    const { table } = this;
    const found: number[] = [];
    for (const { items, shelf } of scopes) {
      if (!shelf) for (const item of items) if (isNew(table, item) && allowed(item)) found.push(item);
      for (let row = MEASURED_ROWS; shelf && row < MEASURED_ROWS + NEW_ROWS; row++) {
        shelf.nearest(row, this.ability + NEW_SPREAD * this.normal(), PER_ROW, allowed, this.random, found);
      }
    }
    this.best = -1;
    this.highest = -Infinity;
    for (const item of found) {
      const sd = table.difficultySd(item);
      const gap = this.ability - table.difficulty(item);
      if (Math.abs(gap) > reach + sd) continue;
      const p = 1 / (1 + Math.exp(-table.discrimination(item) * (gap + DRAW_WIDTH * sd * this.normal())));
      this.weigh(item, varianceGain(table, item, p, this.variance));
    }
    return this.best;
  }

  private weighMeasured(item: number): void {
    const { table } = this;
    const sd = table.difficultySd(item);
    const difficulty = table.difficulty(item) + (sd > 0 ? sd * this.normal() : 0);
    const value = information(table.discrimination(item), table.guessing(item), this.ability - difficulty);
    this.weigh(item, value * this.discount(item));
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
