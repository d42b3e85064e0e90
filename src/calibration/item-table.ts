export const ROW_WIDTH = 15;

/** Where each figure lies in a row. Those from `priorMean` on serve `observe`, and use the working scale. */
export const enum Row {
  difficulty,
  difficultySd,
  discrimination,
  guessing,
  responses,
  efficiencyMean,
  efficiencySd,
  priorMean,
  /** The variance of the logit for a typical learner of known ability. */
  logitVariance,
  /** The typical ln(seconds). */
  slowness,
  slownessVariance,
  /** The chance of a lucky answer if every guess were blind; 0 where the item's guessing is given. */
  chance,
  /** How much more than other items this one depends on each of the learner's contexts. */
  loadings,
}

/** All that observing and selecting need to know about every item. */
export class ItemTable {
  size = 0;
  rows = new Float32Array(64 * ROW_WIDTH);
  topics: (readonly number[])[] = [];

  setRow(item: number, source: ArrayLike<number>, offset: number): void {
    if ((item + 1) * ROW_WIDTH > this.rows.length) {
      const rows = new Float32Array(Math.ceil(1.25 * (item + 1)) * ROW_WIDTH);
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
    return this.difficultySd(item) === 0;
  }
}
