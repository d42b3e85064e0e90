import { lengthened } from "../maths/vectors.ts";
import { layout } from "./codec/view.ts";

/** An item's estimate. The fields from `priorMean` on serve `observe`, and use the working scale. */
const ROW = layout([
  "difficulty",
  "difficultySd",
  "discrimination",
  "guessing",
  "responses",
  "efficiencyMean",
  "efficiencySd",
  "extraMarks",
  "measured",
  "misKeyed",
  "priorMean",
  // The variance of the logit for a typical learner of known ability.
  "logitVariance",
  // The typical ln(seconds).
  "slowness",
  "slownessVariance",
  // How much more than other items this one depends on each of the learner's contexts.
  "surpriseLoading",
  "mannerLoading",
  "traitLoading",
]);

const AT = ROW.at;
export const ROW_WIDTH = ROW.width;
export const rowView = ROW.view;
export type Row = ReturnType<typeof rowView>;

/** All that observing and selecting need to know about every item. */
export class ItemTable {
  size = 0;
  rows = new Float32Array(64 * ROW_WIDTH);
  topics: (readonly number[])[] = [];

  /** Moves a view to an item's row. */
  seek(row: Row, item: number): Row {
    return row.seek(this.rows, item * ROW_WIDTH);
  }

  setRow(item: number, source: ArrayLike<number>, offset: number): void {
    if ((item + 1) * ROW_WIDTH > this.rows.length)
      this.rows = lengthened(this.rows, Math.ceil(1.125 * (item + 1)) * ROW_WIDTH);
    for (; this.size <= item; this.size++) this.topics[this.size] ??= [];
    for (let i = 0; i < ROW_WIDTH; i++) this.rows[item * ROW_WIDTH + i] = source[offset + i];
  }

  difficulty(item: number): number {
    return this.rows[item * ROW_WIDTH + AT.difficulty];
  }

  difficultySd(item: number): number {
    return this.rows[item * ROW_WIDTH + AT.difficultySd];
  }

  discrimination(item: number): number {
    return this.rows[item * ROW_WIDTH + AT.discrimination];
  }

  guessing(item: number): number {
    return this.rows[item * ROW_WIDTH + AT.guessing];
  }

  responses(item: number): number {
    return this.rows[item * ROW_WIDTH + AT.responses];
  }

  efficiencyMean(item: number): number {
    return this.rows[item * ROW_WIDTH + AT.efficiencyMean];
  }

  efficiencySd(item: number): number {
    return this.rows[item * ROW_WIDTH + AT.efficiencySd];
  }

  /** How many right-or-wrong answers one response is worth: above 1 for an item of several marks. */
  marks(item: number): number {
    return 1 + this.rows[item * ROW_WIDTH + AT.extraMarks];
  }

  /** Whether its responses have settled its success rate. An easy or flat item's difficulty may still be wide. */
  measured(item: number): boolean {
    return this.rows[item * ROW_WIDTH + AT.measured] > 0;
  }

  /** Whether its responses doubt its key. Only an assessment's table says so. */
  misKeyed(item: number): boolean {
    return this.rows[item * ROW_WIDTH + AT.misKeyed] > 0;
  }

  fixed(item: number): boolean {
    return this.difficultySd(item) === 0;
  }
}
