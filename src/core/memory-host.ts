import type { NextRequest } from "../api/next.ts";
import { BankModel, type SavedLearning } from "../calibration/bank-model.ts";
import { EVIDENCE_WIDTH, evidenceView } from "../calibration/evidence.ts";
import { isProvisional } from "../calibration/refit/schedule.ts";
import { Catalogue } from "../engine/catalogue.ts";
import { Corrections, type Counts } from "../engine/corrections.ts";
import { specOf, type StoredItem } from "../engine/listing.ts";
import { LocalModel } from "../engine/local-model.ts";
import { circumstancesOf } from "../engine/log.ts";
import { keyHistory, type KeyHistories } from "../engine/marking.ts";
import { Regrading, type Progress } from "../engine/regrading.ts";
import type { LearnerStores } from "../engine/stores.ts";
import { unknownItems } from "../engine/turn.ts";
import { hash53 } from "../records/hash.ts";
import { scaleOf } from "../records/default-settings.ts";
import type { AnswerKey } from "../records/grading.ts";
import type { LearnerResponse } from "../records/response.ts";
import type { Settings } from "../records/settings.ts";
import { Exposure } from "../selection/exposure.ts";
import { MemoryItems } from "./memory-items.ts";
import { MemoryCohorts, MemoryLearners, MemoryResponses, MemoryVersions } from "./memory-stores.ts";

/** What a host starts from. All but the first two are for one that is restored. */
export interface Beginning {
  settings: Settings;
  /** The state of the random numbers. */
  random: number;
  items?: MemoryItems;
  learning?: SavedLearning;
  corrections?: Counts;
  regrading?: Progress;
  exposure?: [number, number][];
}

export interface RefitOutcome {
  responses: number;
  items: number;
  converged: boolean;
}

/** It shares the model's own table, so it is never behind. */
class LocalCatalogue extends Catalogue {
  constructor(
    private readonly model: BankModel,
    private readonly items: MemoryItems,
  ) {
    super(model.table);
  }

  answerKey(item: number, revision: number): AnswerKey {
    return this.items.answerKey(item, revision);
  }

  protected blankRow(): Float32Array {
    return this.model.blankRow();
  }
}

/** A bank and its one shard, in memory. It does at once what those two objects do in the background. */
export class MemoryHost implements LearnerStores {
  settings: Settings;
  readonly items: MemoryItems;
  readonly model: BankModel;
  readonly local: LocalModel;
  readonly catalogue: Catalogue;
  readonly log = new MemoryResponses();
  readonly learners = new MemoryLearners((beliefs) => this.local.log.enrol(beliefs));
  readonly versions = new MemoryVersions(this.log);
  readonly cohorts = new MemoryCohorts();
  readonly corrections: Corrections;
  readonly regrading: Regrading;
  readonly exposure: Exposure;
  /** The exposure's numbers, as a shard would store them. */
  readonly booked: Map<number, number>;
  /** Set from when a file's worth of responses comes at once until the refit that follows it. */
  imported = false;
  randomState: number;
  private readonly row = evidenceView();
  private readonly scratch = new Float64Array(EVIDENCE_WIDTH);

  constructor({ settings, random, items = new MemoryItems(), learning, corrections, regrading, exposure }: Beginning) {
    [this.settings, this.randomState, this.items] = [settings, random, items];
    this.model = new BankModel(settings.mode, learning);
    this.catalogue = new LocalCatalogue(this.model, items);
    this.local = new LocalModel(this.model, (item) => this.catalogue.pool.moved(item));
    this.corrections = new Corrections(this.log, this.learners, this.versions, corrections);
    this.regrading = new Regrading(this.log, this.versions, this.corrections, regrading);
    this.booked = new Map(exposure);
    this.exposure = new Exposure(this.booked);
    this.catalogue.configure(settings, this.model.values);
  }

  /** A hash of a counter, so that one number is its whole state. */
  readonly random = (): number => hash53("itemwise", ++this.randomState) / 2 ** 53;

  configure(settings: Settings): void {
    const before = this.settings;
    this.settings = settings;
    if (settings.mode !== before.mode) this.model.setMode(settings.mode);
    if (settings.mode !== before.mode || scaleOf(settings) !== scaleOf(before)) this.local.log.edited();
    this.local.publish();
    this.catalogue.configure(settings, this.model.values);
  }

  /** Takes items that were just written into the model and the catalogue. */
  list(changed: StoredItem[]): void {
    const { catalogue, items } = this;
    if (items.topics.length > catalogue.topics.length) {
      catalogue.addTopics(items.topics.slice(catalogue.topics.length));
      catalogue.configure(this.settings, this.model.values);
    }
    for (const { item, listing, content } of changed) {
      this.local.specify(item, specOf(listing));
      catalogue.list(item, content.id, listing);
    }
  }

  /** Lists changed items, and marks stored answers again under any key that was corrected. */
  relist(changed: StoredItem[]): void {
    this.list(changed);
    this.commit(() => {
      for (let due; (due = this.regrading.due(this.catalogue.corrected)).length > 0;)
        this.regrading.step(this.keyHistories(due));
    });
  }

  /** Numbers the items that these responses and this request are the first to name. */
  register(responses: LearnerResponse[], request?: NextRequest): void {
    const unknown = unknownItems(this.catalogue, responses, request);
    if (unknown.length > 0) this.list(this.items.register(unknown));
  }

  keyHistories(items: Iterable<number>): KeyHistories {
    return new Map(
      Array.from(items, (item) => {
        const { listing, keys } = this.items.kept[item];
        return [item, keyHistory(listing.keyRevision, keys)];
      }),
    );
  }

  /** Does some work on the learners, and folds what it logged. It then refits as a busy bank does, if that is due. */
  commit<Result>(work: () => Result): Result {
    const [after, amendments] = [this.log.head, this.corrections.counts.amendments];
    const result = work();
    const { backlog } = this.local.log;
    this.learners.save();
    for (const [key, value] of this.exposure.takeChanges()) this.booked.set(key, value);
    if (this.corrections.counts.amendments > amendments) this.local.log.edited();
    this.transcribe(after);
    this.model.provisional = isProvisional(backlog);
    this.local.fold(this.log.evidenceOf(after, this.log.head));
    // The first part of a file may be its weakest learners, which is no place to hold a scale.
    const hold = this.held && (!this.imported || this.model.references.length > 0);
    if (!backlog.edited && this.local.refitIfDue(false, hold)) this.refitted();
    else this.adoptValues();
    return result;
  }

  /** Runs the refit that edits or an import have made due. They put it off, so that a run of them needs only one. */
  catchUp(): void {
    if (this.imported || this.local.log.backlog.edited) this.rest();
  }

  /** Refits as a bank does when it falls quiet, if that is due. */
  rest(): void {
    this.imported = false;
    if (this.local.refitIfDue(true, this.held)) this.refitted();
    // With no responses there was nothing to refit, and the first to come must not be taken for edited ones.
    this.local.log.backlog.edited = false;
  }

  refit(): RefitOutcome {
    this.imported = false;
    const outcome = this.local.log.refit(this.model, true, this.held);
    this.refitted();
    return outcome;
  }

  /** Sorts the log's entries after this one by learner, for the refit. */
  transcribe(after: number): void {
    const { log, row, scratch } = this;
    for (let index = after; index < log.head; index++) {
      const { at, aid, cohort, amends, keyRevision } = circumstancesOf(log.records[index]);
      scratch.set(log.evidenceOf(index, index + 1));
      row.seek(scratch).keyRevision = keyRevision ?? row.keyRevision;
      this.local.log.add(this.learners.all[log.owners[index] - 1].beliefs, row, at, aid, cohort, amends);
    }
  }

  private get held(): boolean {
    return scaleOf(this.settings) === "held";
  }

  private refitted(): void {
    this.model.provisional = false;
    this.local.publish();
    this.adoptValues();
    for (const learner of this.learners.all) this.learners.touch(learner);
    this.learners.save();
  }

  private adoptValues(): void {
    if (this.catalogue.values !== this.model.values) this.catalogue.adopt(this.model.values);
  }
}
