import type { Mode } from "../records/settings.ts";
import { type BankValues, initialValues, Sum, SUMS_WIDTH } from "./bank-values.ts";
import { Census } from "./bank/census.ts";
import { describeItem, type ItemDescription } from "./bank/describe.ts";
import { Estimate, type TopicPriors } from "./bank/estimate.ts";
import { BARE_ITEM, type ItemSpec } from "./bank/item-spec.ts";
import { findScale } from "./bank/scale.ts";
import { addSums, learnFromSums } from "./bank/shard-learning.ts";
import { isWandering, undoDrift } from "./drift.ts";
import { EVIDENCE_WIDTH, evidenceItem } from "./evidence.ts";
import { foldEvidence } from "./item-fold.ts";
import { State, STATE_WIDTH } from "./item-state.ts";
import { ItemTable, ROW_WIDTH } from "./item-table.ts";
import { clamp } from "../maths/clamp.ts";

export type { ItemDescription, ItemSpec };

/** All that a bank has learned apart from its items' states. */
export interface SavedLearning {
  values: BankValues;
  topics: TopicPriors;
  sums: number[];
  /** The counts of responses at which the regressions were last solved, and the last census began. */
  solvedAt: number;
  countedAt: number;
}

/** The most items that one `refresh` counts, and the most that it rewrites. */
const ITEMS_PER_REFRESH = 4000;
/** Values are learned again once responses have grown by these shares, within the intervals below. */
const SOLVE_GROWTH = 0.02;
const CENSUS_GROWTH = 0.05;
const MIN_INTERVAL = 30;
const MAX_SOLVE_INTERVAL = 500;
const MAX_CENSUS_INTERVAL = 10_000;
/** A row that only bank-wide values have moved is left alone unless a figure in it moves by more than this. */
const ROW_TOLERANCE = 0.002;
const EMPTY_STATE = new Float64Array(STATE_WIDTH);

/** A bank's side of the model: it folds evidence, learns the bank-wide values, and keeps the item table up to date. */
export class BankModel {
  values: BankValues;
  readonly table = new ItemTable();
  states = new Float64Array(0);
  private topics: TopicPriors;
  private readonly sums = new Float64Array(SUMS_WIDTH);
  private solvedAt: number;
  private countedAt: number;
  private folded = 0;
  /** Whether an answered item has gained, lost or changed given parameters, which may move the scale. */
  private anchorsChanged = false;
  private readonly specs: ItemSpec[] = [];
  private readonly stale: number[] = [];
  private isStale = new Uint8Array(0);
  private census: Census | undefined;
  /** The next item for the census to count or, after it, for the new values to reach; Infinity when all is done. */
  private cursor = Infinity;
  private readonly estimate = new Estimate();
  private readonly state = new Float64Array(STATE_WIDTH);
  private readonly row = new Float32Array(ROW_WIDTH);

  /** What was saved under another mode keeps its scale and priors, and learns its effects afresh. */
  constructor(mode: Mode, saved?: SavedLearning) {
    const initial = initialValues(mode);
    const sameMode = saved?.values.mode === mode;
    const { effects, cueWeights } = sameMode ? saved.values : initial;
    this.values = { ...initial, ...saved?.values, mode, effects, cueWeights };
    this.topics = saved?.topics ?? { offsets: [], sd: initial.difficultySd };
    this.sums.set(saved?.sums.slice(0, sameMode ? SUMS_WIDTH : Sum.effects) ?? []);
    this.solvedAt = saved?.solvedAt ?? 0;
    this.countedAt = saved?.countedAt ?? 0;
  }

  /** False while `refresh` has work left. */
  get settled(): boolean {
    return this.stale.length === 0 && this.cursor === Infinity && !this.anchorsChanged;
  }

  /** Makes room for this many items at once. */
  reserve(items: number): void {
    if (items <= this.isStale.length) return;
    const states = new Float64Array(items * STATE_WIDTH);
    states.set(this.states);
    this.states = states;
    const isStale = new Uint8Array(items);
    isStale.set(this.isStale);
    this.isStale = isStale;
  }

  /** Adds or changes an item. Its row is written at once. */
  specify(item: number, spec: ItemSpec): void {
    this.touch(item);
    const [before, after] = [this.specs[item].parameters, spec.parameters];
    if (before?.b !== after?.b || before?.a !== after?.a)
      this.anchorsChanged ||= this.states[item * STATE_WIDTH + State.responses] > 0;
    this.specs[item] = spec;
    this.table.topics[item] = spec.topics;
    this.computeRow(item);
    this.table.setRow(item, this.row, 0);
  }

  /** Folds whole rows of evidence. */
  fold(evidence: Float64Array, end = evidence.length): void {
    for (let offset = 0; offset < end; offset += EVIDENCE_WIDTH) {
      const item = evidenceItem(evidence, offset);
      this.touch(item);
      foldEvidence(this.states, item * STATE_WIDTH, evidence, offset);
    }
    this.folded += end / EVIDENCE_WIDTH;
  }

  /** Takes an item's state from storage or from a stream processor. */
  setState(item: number, source: ArrayLike<number>, offset: number): void {
    this.touch(item);
    this.folded += source[offset + State.responses] - this.states[item * STATE_WIDTH + State.responses];
    for (let i = 0; i < STATE_WIDTH; i++) this.states[item * STATE_WIDTH + i] = source[offset + i];
  }

  /** Takes what a shard has added to its sums since its last report. */
  report(sums: Float64Array): void {
    addSums(this.sums, sums);
  }

  /** Does a bounded share of the learning and rewriting that is due, and gives the items whose rows it rewrote. */
  refresh(): number[] {
    const reported = this.sums[Sum.responses];
    if (reported - this.solvedAt >= clamp(SOLVE_GROWTH * this.solvedAt, MIN_INTERVAL, MAX_SOLVE_INTERVAL)) {
      this.values = learnFromSums(this.sums, this.values);
      this.solvedAt = reported;
    }
    // Sums and states may arrive by different roads, and a census needs both.
    const responses = (reported + this.folded) / 2;
    const due = Math.abs(responses - this.countedAt) >= censusInterval(this.countedAt, this.specs.length);
    if (this.cursor === Infinity && (due || this.anchorsChanged)) {
      this.anchorsChanged = false;
      this.census = new Census(this.values, this.topics);
      this.countedAt = responses;
      this.cursor = 0;
    }
    if (this.census) this.continueCensus(this.census);

    const moved: number[] = [];
    if (!this.census && this.cursor !== Infinity) this.spreadValues(moved);
    for (let left = ITEMS_PER_REFRESH; left > 0 && this.stale.length > 0; left--) {
      const item = this.stale.pop()!;
      this.isStale[item] = 0;
      this.computeRow(item);
      this.table.setRow(item, this.row, 0);
      moved.push(item);
    }
    return moved;
  }

  save(): SavedLearning {
    const { values, topics, solvedAt, countedAt } = this;
    return { values, topics, sums: Array.from(this.sums), solvedAt, countedAt };
  }

  describe(item: number): ItemDescription {
    return describeItem(this.specs[item] ?? BARE_ITEM, this.standingState(item), this.values, this.topics);
  }

  private continueCensus(census: Census): void {
    const end = Math.min(this.specs.length, this.cursor + ITEMS_PER_REFRESH);
    for (let item = this.cursor; item < end; item++) census.count(this.specs[item], this.standingState(item));
    this.cursor = end;
    if (end < this.specs.length) return;

    const { values, topics } = census.findings();
    const scale = findScale(this.sums, census.anchors, this.values);
    const stretch = this.values.unit / scale.unit;
    this.values = {
      ...this.values,
      ...values,
      ...scale,
      difficultyMean: values.difficultyMean * stretch + (this.values.origin - scale.origin) / scale.unit,
      difficultySd: values.difficultySd * stretch,
    };
    this.topics = { offsets: topics.offsets.map((offset) => offset * stretch), sd: topics.sd * stretch };
    this.census = undefined;
    this.cursor = 0;
  }

  /** Rewrites the rows that new bank-wide values have moved. */
  private spreadValues(moved: number[]): void {
    const end = Math.min(this.table.size, this.cursor + ITEMS_PER_REFRESH);
    for (let item = this.cursor; item < end; item++) {
      if (this.isStale[item]) continue;
      this.computeRow(item);
      let same = 0;
      while (same < ROW_WIDTH && Math.abs(this.row[same] - this.table.rows[item * ROW_WIDTH + same]) <= ROW_TOLERANCE)
        same++;
      if (same === ROW_WIDTH) continue;
      this.table.setRow(item, this.row, 0);
      moved.push(item);
    }
    this.cursor = end < this.table.size ? end : Infinity;
  }

  /** The item's state as the bank reads it: empty if made under an old key, and without a drift of the usual size. */
  private standingState(item: number): Float64Array {
    const { states, state } = this;
    const s = item * STATE_WIDTH;
    if (item >= this.specs.length || states[s + State.keyRevision] < this.specs[item].keyRevision) return EMPTY_STATE;
    for (let i = 0; i < STATE_WIDTH; i++) state[i] = states[s + i];
    if (isWandering(state, 0, this.values.wander)) undoDrift(state, 0);
    return state;
  }

  private computeRow(item: number): void {
    this.estimate.write(this.row, this.specs[item], this.standingState(item), this.values, this.topics);
  }

  private touch(item: number): void {
    if (item >= this.isStale.length) this.reserve(Math.ceil(1.25 * item) + 64);
    while (this.specs.length <= item) this.specs.push(BARE_ITEM);
    if (this.isStale[item]) return;
    this.isStale[item] = 1;
    this.stale.push(item);
  }
}

/** A census reads every item, so a large bank holds them more rarely, though at least each time its responses double. */
function censusInterval(responses: number, items: number): number {
  const usual = clamp(CENSUS_GROWTH * responses, MIN_INTERVAL, MAX_CENSUS_INTERVAL);
  return Math.max(usual, Math.min(items / 2, Math.max(responses, items / 100)));
}
