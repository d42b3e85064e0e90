import { BankModel, type ItemSpec } from "../calibration/bank-model.ts";
import { type BankValues, Sum, SUMS_WIDTH } from "../calibration/bank-values.ts";
import { EVIDENCE_WIDTH } from "../calibration/evidence.ts";
import type { ItemTable } from "../calibration/item-table.ts";
import { type Learner, MEMORY_WIDTH, newLearner, type Observation, observe, predict } from "../calibration/learner.ts";
import type { Mode } from "../records/settings.ts";

/** An observation, with all but the item and the score optional. */
export type LocalResponse = Pick<Observation, "item" | "score"> & Partial<Observation>;

/** Sums are wide, so they are reported only once they hold this many responses. */
const REPORT_EVERY = 30;

/** A bank and its one shard in a single process. Learners and items are dense integers. */
export class LocalBank {
  readonly model: BankModel;
  /** Called for each item whose table row is rewritten. */
  onMoved: ((item: number) => void) | undefined;
  private readonly learners: Learner[] = [];
  /** For each learner, where the memory of each item that they have seen starts in `slab`. */
  private readonly places: Map<number, number>[] = [];
  private slab = new Float64Array(1024 * MEMORY_WIDTH);
  private used = 0;
  private readonly current = new Float64Array(MEMORY_WIDTH);
  private readonly unseen = new Float64Array(MEMORY_WIDTH);
  private readonly sums = new Float64Array(SUMS_WIDTH);
  private readonly outbox: Float64Array;
  private waiting = 0;

  /** `lag` is the number of responses between flushes, during which learners see a stale table. */
  constructor(mode: Mode, lag = 1) {
    this.model = new BankModel(mode);
    this.outbox = new Float64Array(lag * EVIDENCE_WIDTH);
  }

  get table(): ItemTable {
    return this.model.table;
  }

  get values(): BankValues {
    return this.model.values;
  }

  /** Adds or changes an item. It must be added before it is answered. */
  specify(item: number, spec: Partial<ItemSpec> = {}): void {
    this.model.specify(item, { options: 0, keyOption: -1, keyRevision: 0, topics: [], ...spec });
  }

  learner(id: number): Learner {
    return (this.learners[id] ??= newLearner(this.values));
  }

  /** A learner's memory of an item, for reading only. */
  memory(id: number, item: number): Float64Array {
    const place = this.places[id]?.get(item);
    return place === undefined ? this.unseen : this.slab.subarray(place, place + MEMORY_WIDTH);
  }

  predict(id: number, item: number, at = NaN): number {
    return predict(this.learner(id), this.memory(id, item), item, this.table, this.values, at);
  }

  respond(id: number, response: LocalResponse): void {
    const { item, score, marks = score, timeMs = NaN, at = NaN, option = -1, keyRevision = 0 } = response;
    const { current } = this;
    const place = this.placeOf(id, item);
    for (let i = 0; i < MEMORY_WIDTH; i++) current[i] = this.slab[place + i];
    observe(
      this.learner(id),
      current,
      { item, score, marks, timeMs, at, option, keyRevision },
      this.table,
      this.values,
      this.sums,
      this.outbox,
      this.waiting,
    );
    for (let i = 0; i < MEMORY_WIDTH; i++) this.slab[place + i] = current[i];
    this.waiting += EVIDENCE_WIDTH;
    if (this.waiting === this.outbox.length) this.flush();
  }

  /** Brings the estimates up to date with every response. */
  flush(): void {
    this.model.fold(this.outbox, this.waiting);
    if (this.sums[Sum.responses] >= REPORT_EVERY) {
      this.model.report(this.sums);
      this.sums.fill(0);
    }
    this.waiting = 0;
    do for (const item of this.model.refresh()) this.onMoved?.(item);
    while (!this.model.settled);
  }

  private placeOf(id: number, item: number): number {
    const places = (this.places[id] ??= new Map());
    const known = places.get(item);
    if (known !== undefined) return known;
    if (this.used === this.slab.length) {
      const slab = new Float64Array(2 * this.used);
      slab.set(this.slab);
      this.slab = slab;
    }
    places.set(item, this.used);
    this.used += MEMORY_WIDTH;
    return this.used - MEMORY_WIDTH;
  }
}
