import { BankModel, type ItemSpec } from "../calibration/bank-model.ts";
import { type BankValues, SUMS_WIDTH, sumsView } from "../calibration/bank-values.ts";
import { EVIDENCE_WIDTH, evidenceView } from "../calibration/evidence.ts";
import { Refit } from "../calibration/refit/refit.ts";
import { type Backlog, countedResponses, isRefitDue, MOST_SWEEPS } from "../calibration/refit/schedule.ts";
import { Sweep } from "../calibration/refit/sweep.ts";
import { ENTRY_WIDTH, entryView, transcribe, type Transcript } from "../calibration/refit/transcript.ts";
import type { ItemTable } from "../calibration/item-table.ts";
import { type Learner, MEMORY_WIDTH, newLearner, type Observation, observe, predict } from "../calibration/learner.ts";
import type { Mode } from "../records/settings.ts";

/** An observation, with all but the item and the score optional. */
export type LocalResponse = Pick<Observation, "item" | "score"> & Partial<Observation> & { cohort?: string };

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
  /** Whether the scale is to be held. */
  hold = false;
  private readonly transcripts: (Transcript & { length: number })[] = [];
  private readonly views = { evidence: evidenceView(), entry: entryView(), sums: sumsView().seek(this.sums) };
  private readonly backlog: Backlog = { entries: 0, refitted: 0, edited: false, rough: false };
  private newestItem = 0;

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
    if (this.model.specify(item, { options: 0, keyOption: -1, keyRevision: 0, topics: [], ...spec }))
      this.backlog.edited = true;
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
    this.log(id, at, response.cohort);
    this.waiting += EVIDENCE_WIDTH;
    if (this.waiting === this.outbox.length) this.catchUp(false);
  }

  /** Brings the estimates up to date with every response, as a bank does when it falls quiet. */
  flush(): void {
    this.catchUp(true);
  }

  /** Refits items, learners and bank-wide values from every response so far. */
  refit(mostSweeps = MOST_SWEEPS.quiet): void {
    const { model, hold, backlog } = this;
    const transcripts = this.transcripts.flatMap(({ entries, length, cohort }, id) => ({
      id,
      entries: entries.subarray(0, length),
      cohort,
      start: this.learners[id].start,
    }));
    const lengths = transcripts.map(({ entries }): [number, number] => [entries.length / ENTRY_WIDTH, 1]);
    const refit = new Refit(model, { counted: countedResponses(lengths), keepHold: hold, takeHold: hold, mostSweeps });
    const newSweep = (): Sweep => new Sweep(refit.plan(), backlog.entries);
    do {
      const sweep = newSweep();
      for (const transcript of transcripts) sweep.add(transcript);
      refit.add(sweep.take());
    } while (finished(refit.update()));
    const sweep = newSweep();
    for (const transcript of transcripts) {
      const { proficiency, evidence } = sweep.restamp(transcript);
      this.learners[transcript.id].proficiency = proficiency!;
      refit.restamp(evidence);
    }
    model.adopt(finished(refit.finish()));
    Object.assign(backlog, { refitted: backlog.entries, edited: false, rough: mostSweeps < MOST_SWEEPS.quiet });
    this.publish();
  }

  private catchUp(quiet: boolean): void {
    this.model.fold(this.outbox, this.waiting);
    this.waiting = 0;
    if (this.views.sums.responses >= REPORT_EVERY) {
      this.model.report(this.sums);
      this.sums.fill(0);
    }
    this.publish();
    if (isRefitDue(this.backlog, quiet)) this.refit(quiet ? MOST_SWEEPS.quiet : MOST_SWEEPS.busy);
  }

  private publish(): void {
    do for (const item of this.model.refresh()) this.onMoved?.(item);
    while (!this.model.settled);
  }

  private log(id: number, at: number, cohort: string | undefined): void {
    const transcript = (this.transcripts[id] ??= { entries: new Float64Array(8 * ENTRY_WIDTH), length: 0 });
    if (transcript.length === transcript.entries.length) transcript.entries = doubled(transcript.entries);
    const entry = this.views.entry.seek(transcript.entries, transcript.length);
    transcribe(this.views.evidence.seek(this.outbox, this.waiting), entry);
    entry.at = at || 0;
    entry.sequence = ++this.backlog.entries;
    entry.newestItem = this.newestItem;
    this.newestItem = Math.max(this.newestItem, entry.item);
    transcript.length += ENTRY_WIDTH;
    transcript.cohort = cohort ?? transcript.cohort;
  }

  private placeOf(id: number, item: number): number {
    const places = (this.places[id] ??= new Map());
    const known = places.get(item);
    if (known !== undefined) return known;
    if (this.used === this.slab.length) this.slab = doubled(this.slab);
    places.set(item, this.used);
    this.used += MEMORY_WIDTH;
    return this.used - MEMORY_WIDTH;
  }
}

function doubled(numbers: Float64Array): Float64Array<ArrayBuffer> {
  const grown = new Float64Array(2 * numbers.length);
  grown.set(numbers);
  return grown;
}

function finished<Result>(steps: Generator<void, Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
