import { lengthened } from "../maths/vectors.ts";
import type { ItemTable } from "./item-table.ts";

/** What an item drawn at random from a topic is like, on the bank's scale. */
export interface TypicalItem {
  discrimination: number;
  difficulty: number;
  /** Of difficulty: between the items, plus what is unknown of each. */
  variance: number;
  guessing: number;
}

/** An item's share of its topics' sums: 1, a, a·b, a·(b² + sd²) and c. */
const WIDTH = 5;
/** A flat item's difficulty can be very wide, and says little of how hard its topic is. */
const MOST_VARIANCE = 4;

/** Each topic's typical item. The sums are made when first asked for, and then kept up as items move. */
export class TypicalItems {
  private sums: number[][] | undefined;
  private shares = new Float32Array(0);
  private readonly counted: (readonly number[] | undefined)[] = [];

  constructor(
    private readonly table: ItemTable,
    private readonly counts: (item: number) => boolean = () => true,
  ) {}

  /** Call this when an item's row, topics or standing have changed. */
  moved(item: number): void {
    if (!this.sums) return;
    const { table } = this;
    this.add(item, -1);
    this.counted[item] = this.counts(item) ? table.topics[item] : undefined;
    if ((item + 1) * WIDTH > this.shares.length)
      this.shares = lengthened(this.shares, Math.ceil(1.25 * table.size + 1) * WIDTH);
    const { shares } = this;
    const [a, b, at] = [table.discrimination(item), table.difficulty(item), item * WIDTH];
    shares[at] = 1;
    shares[at + 1] = a;
    shares[at + 2] = a * b;
    shares[at + 3] = a * (b * b + Math.min(MOST_VARIANCE, table.difficultySd(item) ** 2));
    shares[at + 4] = table.guessing(item);
    this.add(item, 1);
  }

  /** Undefined if the topic has no items. */
  of(topic: number): TypicalItem | undefined {
    if (!this.sums) {
      this.sums = [];
      for (let item = 0; item < this.table.size; item++) this.moved(item);
    }
    const sums = this.sums[topic] as number[] | undefined;
    if (!sums || sums[0] === 0 || !(sums[1] > 0)) return undefined;
    const difficulty = sums[2] / sums[1];
    const variance = Math.max(0, sums[3] / sums[1] - difficulty * difficulty);
    return { discrimination: sums[1] / sums[0], difficulty, variance, guessing: sums[4] / sums[0] };
  }

  private add(item: number, sign: number): void {
    for (const topic of this.counted[item] ?? []) {
      const sums = (this.sums![topic] ??= [0, 0, 0, 0, 0]);
      for (let at = 0; at < WIDTH; at++) sums[at] += sign * this.shares[item * WIDTH + at];
    }
  }
}
