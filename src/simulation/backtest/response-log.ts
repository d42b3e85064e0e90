import { aidOf } from "../../calibration/learner.ts";
import { lengthened, type Numbers } from "../../maths/vectors.ts";
import { modulatedMarks, scoreOf } from "../../records/outcome.ts";
import type { LearnerResponse } from "../../records/response.ts";
import { detached } from "../../records/text.ts";
import type { LocalResponse } from "../local-bank.ts";

/** Numbers by row, each 0 until it is set. A column of zeros takes no memory. */
class Column<Values extends Numbers> {
  values: Values;

  constructor(kind: new (length: number) => Values) {
    this.values = new kind(0);
  }

  at(row: number): number {
    return row < this.values.length ? this.values[row] : 0;
  }

  set(row: number, value: number): void {
    if (value === 0) return;
    this.reach(row + 1);
    this.values[row] = value;
  }

  /** Gives at least so many rows. */
  reach(length: number): Values {
    if (length > this.values.length) this.values = lengthened(this.values, Math.ceil(1.5 * length));
    return this.values;
  }
}

/** A file's responses in columns, with dense numbers for ids: some 20 bytes a response. */
export class ResponseLog {
  length = 0;
  learners = 0;
  items = 0;
  /** How many rows have a score, and how many of those are in the test split. */
  graded = 0;
  tested = 0;
  /** By item, the topics of its first row. */
  readonly topics: number[][] = [];
  readonly learner = new Column(Int32Array);
  readonly item = new Column(Int32Array);
  /** NaN for an answer that has no score. */
  readonly score = new Column(Float32Array);
  readonly lastRowOfLearner = new Column(Int32Array);
  private readonly marksLessScore = new Column(Float32Array);
  private readonly timeMs = new Column(Float32Array);
  private readonly at = new Column(Float64Array);
  private readonly aid = new Column(Uint16Array);
  private readonly test = new Column(Uint8Array);
  private readonly ids = {
    learners: new Map<string, number>(),
    items: new Map<string, number>(),
    topics: new Map<string, number>(),
  };

  add(response: LearnerResponse & { split?: string }): void {
    const { ids } = this;
    const row = this.length++;
    const [learner, item] = [numberOf(ids.learners, response.learner), numberOf(ids.items, response.item)];
    if (item === this.topics.length)
      this.topics.push(response.topic === undefined ? [] : [numberOf(ids.topics, response.topic)]);
    this.learners = ids.learners.size;
    this.items = ids.items.size;
    this.learner.set(row, learner);
    this.lastRowOfLearner.set(learner, row);
    this.item.set(row, item);
    if (response.at !== undefined) this.at.set(row, Date.parse(response.at));
    const score = scoreOf(response);
    this.score.set(row, score ?? NaN);
    if (score === undefined) return;

    this.graded++;
    this.marksLessScore.set(row, modulatedMarks(response, score) - score);
    this.timeMs.set(row, response.time_ms ?? 0);
    this.aid.set(row, aidOf(response));
    if (response.split?.toLowerCase() !== "test") return;
    this.tested++;
    this.test.set(row, 1);
  }

  /** Frees the ids. No row can be added after it. */
  close(): void {
    for (const numbers of Object.values(this.ids)) numbers.clear();
  }

  response(row: number): LocalResponse & { at: number } {
    const score = this.score.at(row);
    return {
      item: this.item.at(row),
      score,
      marks: score + this.marksLessScore.at(row),
      timeMs: this.timeMs.at(row),
      at: this.at.at(row) || NaN,
      aid: this.aid.at(row),
    };
  }

  /** The rows that a backtest is scored on: those of the test split, if there is one, and otherwise all that have a score. */
  scoredRows(): Int32Array {
    const rows = new Int32Array(this.tested || this.graded);
    for (let row = 0, count = 0; count < rows.length; row++)
      if (this.tested > 0 ? this.test.at(row) : !Number.isNaN(this.score.at(row))) rows[count++] = row;
    return rows;
  }
}

function numberOf(numbers: Map<string, number>, id: string): number {
  const known = numbers.get(id);
  if (known !== undefined) return known;
  numbers.set(detached(id), numbers.size);
  return numbers.size - 1;
}
