import { clamp } from "../maths/clamp.ts";
import { lengthened } from "../maths/vectors.ts";
import type { Mode } from "../records/settings.ts";
import { type Hyperparameters, initialValues, SUMS_WIDTH, sumsView } from "./hyperparameters.ts";
import { describeItem, type ItemDescription } from "./bank/describe.ts";
import { EmpiricalBayes } from "./bank/empirical-bayes.ts";
import { type BankPriors, type TopicPriors, writeRow } from "./bank/estimate.ts";
import { BARE_ITEM, type ItemSpec } from "./bank/item-spec.ts";
import { addSums, learnFromSums } from "./bank/running-values.ts";
import { undoDrift } from "./drift.ts";
import { EVIDENCE_WIDTH, evidenceView } from "./evidence.ts";
import { foldEvidence } from "./item-fold.ts";
import { copyState, emptyState, type ItemState, STATE_AT, STATE_WIDTH, stateView } from "./item-state.ts";
import { ItemTable, ROW_WIDTH, rowView } from "./item-table.ts";
import type { Reference } from "./refit/scale.ts";

export type { ItemDescription, ItemSpec };

/** All that a bank has learned apart from its items' states. */
export interface SavedLearning extends BankPriors {
  references: Reference[];
  sums: number[];
  /** The counts of responses at which the regressions were last solved, and the last pass of empirical Bayes began. */
  solvedAt: number;
  countedAt: number;
}

/** What a bank takes over from a refit. */
export interface Refitted extends BankPriors {
  states: Float64Array;
  /** The items that hold the scale, if it is held. */
  references: Reference[];
  /** How many responses it used, and how many items they were to. */
  responses: number;
  answered: number;
}

/** The most items that one `refresh` counts, and the most that it rewrites. */
const ITEMS_PER_REFRESH = 4000;
/** Values are learned again once responses have grown by these shares, within the intervals below. */
const SOLVE_GROWTH = 0.02;
const PRIORS_GROWTH = 0.05;
const MIN_INTERVAL = 30;
const MAX_SOLVE_INTERVAL = 500;
/** A row that only bank-wide values have moved is left alone unless a figure in it moves by more than this. */
const ROW_TOLERANCE = 0.002;
const EMPTY_STATE = emptyState();

/** A bank's side of the model: it folds evidence, learns the bank-wide values, and keeps the item table up to date. */
export class BankModel implements BankPriors {
  values: Hyperparameters;
  readonly table = new ItemTable();
  states: Float64Array = new Float64Array(0);
  topics: TopicPriors;
  /** The items that hold the scale. None while it floats, or anchors set it. */
  references: Reference[];
  readonly specs: ItemSpec[] = [];
  /** Set while much of the log awaits a refit. Until then, a drift may be only the order of a file's rows. */
  provisional = false;
  /** How much evidence it has taken in, which says when the priors are next learned. */
  folded = 0;
  private readonly sums = new Float64Array(SUMS_WIDTH);
  private readonly named = sumsView().seek(this.sums);
  private readonly topicLists = new Map<string, readonly number[]>();
  private solvedAt: number;
  private countedAt: number;
  private readonly stale: number[] = [];
  private isStale = new Uint8Array(0);
  private bayes: EmpiricalBayes | undefined;
  /** The next item for empirical Bayes to count or, after it, for the new values to reach; Infinity when all is done. */
  private cursor = Infinity;
  private readonly stateAt = stateView();
  private readonly evidenceAt = evidenceView();
  private readonly undone = emptyState();
  private readonly row = new Float32Array(ROW_WIDTH);
  private readonly rowAt = rowView().seek(this.row);

  constructor(mode: Mode, saved?: SavedLearning) {
    this.values = { ...(saved?.values ?? initialValues(mode)), mode };
    this.topics = saved?.topics ?? { offsets: [], sd: this.values.difficultySd };
    this.references = saved?.references ?? [];
    this.sums.set(saved?.sums ?? []);
    this.solvedAt = saved?.solvedAt ?? 0;
    this.countedAt = saved?.countedAt ?? 0;
  }

  /** False while `refresh` has work left. */
  get settled(): boolean {
    return this.stale.length === 0 && this.cursor === Infinity;
  }

  /** Makes room for this many items at once. */
  reserve(items: number): void {
    if (items * STATE_WIDTH > this.states.length) this.states = lengthened(this.states, items * STATE_WIDTH);
    if (items > this.isStale.length) this.isStale = lengthened(this.isStale, items);
  }

  /** Adds or changes an item, and writes its row at once. Says whether the change bears on what its responses meant. */
  specify(item: number, spec: ItemSpec): boolean {
    this.touch(item);
    const answered = this.states[item * STATE_WIDTH + STATE_AT.responses] > 0;
    const unsettles = answered && modelled(this.specs[item]) !== modelled(spec);
    this.specs[item] = spec;
    this.table.topics[item] = spec.topics = this.shared(spec.topics);
    this.computeRow(item);
    this.table.setRow(item, this.row, 0);
    return unsettles;
  }

  /** The responses are the same in either mode, so the estimates stay until a refit. */
  setMode(mode: Mode): void {
    this.values = { ...this.values, mode };
    for (let item = 0; item < this.specs.length; item++) this.touch(item);
  }

  /** The table row of an item of which nothing is known. */
  blankRow(): Float32Array {
    writeRow(this.rowAt, BARE_ITEM, EMPTY_STATE, this);
    return this.row.slice();
  }

  /** Takes over a refit's states and values. Items that came after it start afresh, and times stay as they were learned. */
  adopt({ states, values, topics, references }: Refitted): void {
    const { mode, pace, speedMean, timeNoise, featureWeights } = this.values;
    this.values = { ...values, mode, pace, speedMean, timeNoise, featureWeights };
    this.topics = topics;
    this.references = references;
    this.states = states;
    this.reserve(Math.max(this.specs.length, states.length / STATE_WIDTH));
    this.bayes = undefined;
    this.cursor = Infinity;
    for (let item = 0; item < this.specs.length; item++) this.touch(item);
  }

  /** Folds whole rows of evidence. */
  fold(rows: Float64Array, end = rows.length): void {
    for (let offset = 0; offset < end; offset += EVIDENCE_WIDTH) {
      const evidence = this.evidenceAt.seek(rows, offset);
      this.touch(evidence.item);
      foldEvidence(this.stateAt.seek(this.states, evidence.item * STATE_WIDTH), evidence);
    }
    this.folded += end / EVIDENCE_WIDTH;
  }

  /** Takes an item's state from storage or from a stream processor. */
  setState(item: number, source: ArrayLike<number>, offset: number): void {
    this.touch(item);
    this.folded += source[offset + STATE_AT.responses] - this.states[item * STATE_WIDTH + STATE_AT.responses];
    for (let i = 0; i < STATE_WIDTH; i++) this.states[item * STATE_WIDTH + i] = source[offset + i];
  }

  /** Takes what a shard has added to its sums since its last report. */
  report(sums: Float64Array): void {
    addSums(this.sums, sums);
  }

  /** Does a bounded share of the learning and rewriting that is due, and gives the items whose rows it rewrote. */
  refresh(): number[] {
    const reported = this.named.responses;
    if (reported - this.solvedAt >= clamp(SOLVE_GROWTH * this.solvedAt, MIN_INTERVAL, MAX_SOLVE_INTERVAL)) {
      this.values = learnFromSums(this.sums, this.values);
      this.solvedAt = reported;
    }
    // With Kafka, the states can lag behind the sums. The priors rest on both.
    const responses = (reported + this.folded) / 2;
    const due = Math.abs(responses - this.countedAt) >= priorsInterval(this.countedAt, this.specs.length);
    if (this.cursor === Infinity && due) {
      this.bayes = new EmpiricalBayes({ values: this.values, topics: this.topics });
      this.countedAt = responses;
      this.cursor = 0;
    }
    if (this.bayes) this.learnPriors(this.bayes);

    const moved: number[] = [];
    if (!this.bayes && this.cursor !== Infinity) this.spreadValues(moved);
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
    const { values, topics, references, solvedAt, countedAt } = this;
    return { values, topics, references, sums: Array.from(this.sums), solvedAt, countedAt };
  }

  describe(item: number): ItemDescription {
    return describeItem(this.specs[item] ?? BARE_ITEM, this.standingState(item), this);
  }

  private learnPriors(bayes: EmpiricalBayes): void {
    const end = Math.min(this.specs.length, this.cursor + ITEMS_PER_REFRESH);
    for (let item = this.cursor; item < end; item++) bayes.count(this.specs[item], this.standingState(item));
    this.cursor = end;
    if (end < this.specs.length) return;
    ({ values: this.values, topics: this.topics } = bayes.findings(this.values));
    this.bayes = undefined;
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

  /** The item's state as it is stored, or an empty one if that was made under an old key. The view is reused. */
  storedState(item: number): ItemState {
    if (item >= this.specs.length) return EMPTY_STATE;
    const state = this.stateAt.seek(this.states, item * STATE_WIDTH);
    return state.keyRevision < this.specs[item].keyRevision ? EMPTY_STATE : state;
  }

  /** The state that estimates are made from. */
  private standingState(item: number): ItemState {
    const state = this.storedState(item);
    if (!this.provisional || state.driftedAt === 0 || state.driftConfirmed > 0) return state;
    copyState(state, this.undone);
    undoDrift(this.undone);
    return this.undone;
  }

  /** Equal lists of topics are kept once, as most items of a large bank have one of a few. */
  private shared(topics: readonly number[]): readonly number[] {
    const name = topics.join();
    return this.topicLists.get(name) ?? this.topicLists.set(name, topics).get(name)!;
  }

  private computeRow(item: number): void {
    writeRow(this.rowAt, this.specs[item], this.standingState(item), this);
  }

  private touch(item: number): void {
    if (item * STATE_WIDTH >= this.states.length) this.reserve(Math.ceil(1.125 * item) + 64);
    while (this.specs.length <= item) this.specs.push(BARE_ITEM);
    if (this.isStale[item]) return;
    this.isStale[item] = 1;
    this.stale.push(item);
  }
}

/** Empirical Bayes reads every item, so a large bank runs it more rarely, though at least each time its responses double. */
function priorsInterval(responses: number, items: number): number {
  const usual = Math.max(PRIORS_GROWTH * responses, MIN_INTERVAL);
  return Math.max(usual, Math.min(items / 2, Math.max(responses, items / 100)));
}

/** All of a spec that a refit's result depends on, apart from a predicted prior, which can be replaced without one. */
function modelled({ parameters, guessing, options, keyRevision, topics, family }: ItemSpec): string {
  return JSON.stringify([parameters, guessing, options, keyRevision, topics, family]);
}
