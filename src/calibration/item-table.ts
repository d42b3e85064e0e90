export const ROW_WIDTH = 16;

/** Where each figure lies in a row. */
export const Row = {
  difficulty: 0,
  difficultySd: 1,
  discrimination: 2,
  guessing: 3,
  responses: 4,
  fixed: 5,
  efficiencyMean: 6,
  efficiencySd: 7,
} as const;

/** All that observing and selecting need to know about every item. */
export class ItemTable {
  size = 0;
  rows = new Float32Array(64 * ROW_WIDTH);
  topics: (readonly number[])[] = [];

  setRow(item: number, source: ArrayLike<number>, offset: number): void {
    if ((item + 1) * ROW_WIDTH > this.rows.length) {
      const rows = new Float32Array(Math.max(2 * this.rows.length, (item + 1) * ROW_WIDTH));
      rows.set(this.rows);
      this.rows = rows;
    }
    for (; this.size <= item; this.size++) this.topics[this.size] ??= [];
    for (let i = 0; i < ROW_WIDTH; i++) this.rows[item * ROW_WIDTH + i] = source[offset + i];
  }

  difficulty(item: number): number {
    return this.rows[item * ROW_WIDTH + Row.difficulty];
  }

  difficultySd(item: number): number {
    return this.rows[item * ROW_WIDTH + Row.difficultySd];
  }

  discrimination(item: number): number {
    return this.rows[item * ROW_WIDTH + Row.discrimination];
  }

  guessing(item: number): number {
    return this.rows[item * ROW_WIDTH + Row.guessing];
  }

  responses(item: number): number {
    return this.rows[item * ROW_WIDTH + Row.responses];
  }

  efficiencyMean(item: number): number {
    return this.rows[item * ROW_WIDTH + Row.efficiencyMean];
  }

  efficiencySd(item: number): number {
    return this.rows[item * ROW_WIDTH + Row.efficiencySd];
  }

  fixed(item: number): boolean {
    return this.rows[item * ROW_WIDTH + Row.fixed] === 1;
  }
}
