import type { ItemTable } from "../calibration/item-table.ts";
import { clamp } from "../maths/clamp.ts";
import type { Random } from "../maths/random.ts";

/** How a policy wants items sorted: into at most 30 rows, and along each row by a position from −8 to 8. */
export interface Layout {
  rows: number;
  /** Up to this many items are quicker to scan than to index. */
  scanUpTo: number;
  row(table: ItemTable, item: number): number;
  position(table: ItemTable, item: number): number;
}

export type Allowed = (item: number) => boolean;

const COLUMNS = 128;
const COLUMNS_PER_UNIT = 8;
const CELLS_BITS = 12;
const CELL_MASK = (1 << CELLS_BITS) - 1;
/** Primes above the size of any bank. */
const STRIDES = [1_000_003, 1_299_709, 2_750_159, 4_256_233, 5_800_079, 7_368_787, 8_960_453, 15_485_863];

function columnAt(position: number): number {
  return clamp(Math.floor(position * COLUMNS_PER_UNIT) + COLUMNS / 2, 0, COLUMNS - 1) | 0;
}

function lowestBit(bits: number): number {
  return 31 - Math.clz32(bits & -bits);
}

/** The column `step` places out from a position, taking the two sides in turn. It may lie off the grid. */
function columnOut(position: number, step: number): number {
  const home = columnAt(position);
  const side = position * COLUMNS_PER_UNIT + COLUMNS / 2 - home < 0.5 ? -1 : 1;
  return home + side * (step & 1 ? (step + 1) >> 1 : -(step >> 1));
}

/** Items in a grid of cells. Adding one, and finding those near a position, take the same time at any size. */
export class ItemIndex {
  /** How many items each row holds. */
  readonly counts: Int32Array;
  private readonly cells = new Map<number, number[]>();
  /** For each column, a bit for every row that has items in it. */
  private readonly filled = new Int32Array(COLUMNS);
  /** Each item's index in its cell, above the bits of the cell's number. */
  private readonly places = new Map<number, number>();

  constructor(
    readonly layout: Layout,
    private readonly table: ItemTable,
    items: Iterable<number> = [],
  ) {
    this.counts = new Int32Array(layout.rows);
    for (const item of items) this.put(item);
  }

  /** Its items, in an order that makes this very index when they are put into a new one. */
  get items(): number[] {
    return [...this.cells].sort(([one], [other]) => one - other).flatMap(([, items]) => items);
  }

  /** Adds an item, or moves it to where it now belongs. */
  put(item: number): void {
    const row = this.layout.row(this.table, item);
    const cell = row * COLUMNS + columnAt(this.layout.position(this.table, item));
    const place = this.places.get(item);
    if (place !== undefined) {
      if ((place & CELL_MASK) === cell) return;
      this.vacate(place);
    }
    const others = this.cells.get(cell);
    this.places.set(item, ((others?.length ?? 0) << CELLS_BITS) | cell);
    if (others) others.push(item);
    else this.cells.set(cell, [item]);
    this.counts[row]++;
    this.filled[cell % COLUMNS] |= 1 << row;
  }

  remove(item: number): void {
    this.vacate(this.places.get(item)!);
    this.places.delete(item);
  }

  /**
   * Appends to `found` the `limit` allowed items of a row that lie nearest a position, and returns how many there were.
   * Each cell is entered at a random point, so that items which are alike are found equally often.
   */
  nearest(row: number, position: number, limit: number, allowed: Allowed, random: Random, found: number[]): number {
    let unseen = this.counts[row];
    let taken = 0;
    for (let step = 0; unseen > 0; step++) {
      const column = columnOut(position, step);
      if (this.rowsIn(column, 1 << row) === 0) continue;
      const cell = this.cells.get(row * COLUMNS + column)!;
      unseen -= cell.length;
      let index = Math.floor(random() * cell.length);
      // A prime stride visits every index once, and does not favour the neighbour of an item that is not allowed.
      const stride = STRIDES[Math.floor(random() * STRIDES.length)] % cell.length;
      for (let left = cell.length; left > 0; left--, index = (index + stride) % cell.length) {
        if (!allowed(cell[index])) continue;
        found.push(cell[index]);
        if (++taken === limit) return taken;
      }
    }
    return taken;
  }

  /**
   * Of the rows whose bits are set in `rows`, draws one from the column nearest a position, in proportion to its weight
   * times its items there. Returns −1 if those rows are empty.
   */
  drawRow(position: number, rows: number, weights: readonly number[], random: Random): number {
    for (let step = 0; step < 2 * COLUMNS; step++) {
      const column = columnOut(position, step);
      const present = this.rowsIn(column, rows);
      if (present === 0) continue;
      let total = 0;
      for (let left = present; left !== 0; left &= left - 1) total += this.weigh(lowestBit(left), column, weights);
      let draw = total * random();
      let left = present;
      while ((left & (left - 1)) !== 0 && (draw -= this.weigh(lowestBit(left), column, weights)) >= 0) left &= left - 1;
      return lowestBit(left);
    }
    return -1;
  }

  private rowsIn(column: number, rows: number): number {
    return column >= 0 && column < COLUMNS ? this.filled[column] & rows : 0;
  }

  private weigh(row: number, column: number, weights: readonly number[]): number {
    return weights[row] * this.cells.get(row * COLUMNS + column)!.length;
  }

  private vacate(place: number): void {
    const number = place & CELL_MASK;
    const cell = this.cells.get(number)!;
    const last = cell.pop()!;
    if (place >> CELLS_BITS < cell.length) {
      cell[place >> CELLS_BITS] = last;
      this.places.set(last, place);
    }
    const row = Math.floor(number / COLUMNS);
    this.counts[row]--;
    if (cell.length > 0) return;
    this.cells.delete(number);
    this.filled[number % COLUMNS] &= ~(1 << row);
  }
}
