import { BankModel, type ItemSpec } from "../calibration/bank-model.ts";
import type { Hyperparameters } from "../calibration/hyperparameters.ts";
import { BARE_ITEM } from "../calibration/bank/item-spec.ts";
import { EVIDENCE_WIDTH, evidenceView } from "../calibration/evidence.ts";
import type { ItemTable } from "../calibration/item-table.ts";
import { type Learner, Mastery, MEMORY_WIDTH, newLearner, type Observation } from "../calibration/learner.ts";
import { TypicalItems } from "../calibration/typical-items.ts";
import { type LearnerState, type Outbox, predict, respond } from "../engine/engine.ts";
import { LocalModel } from "../engine/local-model.ts";
import type { MasteryStandard } from "../records/mastery.ts";
import type { Mode } from "../records/settings.ts";

/** An observation, with all but the item and the score optional. */
export type LocalResponse = Pick<Observation, "item" | "score"> & Partial<Observation> & { cohort?: string };

class LocalLearner implements LearnerState {
  readonly recent: number[] = [];
  /** Where the memory of each item that they have seen starts in `memories`. */
  private readonly places = new Map<number, number>();
  private readonly memories: number[] = [];

  constructor(readonly beliefs: Learner) {}

  memoryOf(item: number): Float64Array {
    const [memory, place] = [new Float64Array(MEMORY_WIDTH), this.places.get(item)];
    if (place !== undefined) for (let at = 0; at < MEMORY_WIDTH; at++) memory[at] = this.memories[place + at];
    return memory;
  }

  keep(item: number, memory: Float64Array): void {
    const place = this.places.get(item) ?? this.memories.length;
    this.places.set(item, place);
    for (let at = 0; at < MEMORY_WIDTH; at++) this.memories[place + at] = memory[at];
  }
}

/** The engine in a single process, as a bank with one shard. Learners and items are dense integers. */
export class LocalBank {
  readonly model: BankModel;
  /** Called for each item whose table row is rewritten. */
  onMoved: ((item: number) => void) | undefined;
  /** Whether the scale is to be held. */
  hold = false;
  /** If set, each response is judged against it. */
  standard: MasteryStandard | undefined;
  private readonly typical: TypicalItems;
  private readonly learners: (LocalLearner | undefined)[] = [];
  private refits = true;
  private readonly local: LocalModel;
  private readonly outbox: Outbox;
  private readonly evidence = evidenceView();

  /** `lag` is the number of responses between flushes, during which learners see a stale table. */
  constructor(mode: Mode, lag = 1) {
    this.model = new BankModel(mode);
    this.typical = new TypicalItems(this.model.table);
    this.local = new LocalModel(this.model, (item) => {
      this.typical.moved(item);
      this.onMoved?.(item);
    });
    this.outbox = { evidence: new Float64Array(lag * EVIDENCE_WIDTH), offset: 0, sums: this.local.sums };
  }

  get table(): ItemTable {
    return this.model.table;
  }

  get values(): Hyperparameters {
    return this.model.values;
  }

  get mastery(): Mastery | undefined {
    return this.standard && new Mastery(this.typical, this.values, this.standard);
  }

  /** Adds or changes an item. It must be added before it is answered. */
  specify(item: number, spec: Partial<ItemSpec> = {}): void {
    this.local.specify(item, { ...BARE_ITEM, ...spec });
    this.typical.moved(item);
  }

  state(id: number): LocalLearner {
    return (this.learners[id] ??= new LocalLearner(newLearner(this.values)));
  }

  learner(id: number): Learner {
    return this.state(id).beliefs;
  }

  memory(id: number, item: number): Float64Array {
    return this.state(id).memoryOf(item);
  }

  predict(id: number, item: number, at = NaN): number {
    return predict(this.model, this.state(id), item, at);
  }

  /** Gives the forecast that stood before the response. */
  respond(id: number, response: LocalResponse): number {
    const { item, score, marks = score, timeMs = NaN, at = NaN, option = -1, keyRevision = 0, aid } = response;
    const { outbox } = this;
    const learner = this.state(id);
    const observation = { item, score, marks, timeMs, at, option, keyRevision, aid };
    const { memory, forecast } = respond(this, learner, observation, outbox);
    learner.keep(item, memory);
    if (this.refits)
      this.local.log.add(learner.beliefs, this.evidence.seek(outbox.evidence, outbox.offset), at, aid, response.cohort);
    outbox.offset += EVIDENCE_WIDTH;
    if (outbox.offset === outbox.evidence.length) this.catchUp(false);
    return forecast;
  }

  /** Frees a learner who will not come again. Their responses go on counting. */
  release(id: number): void {
    this.learners[id] = undefined;
  }

  /** Frees the log, and leaves the estimates to the fold from here on. */
  endRefits(): void {
    this.refits = false;
    this.local.log.clear();
  }

  /** Brings the estimates up to date with every response, as a bank does when it falls quiet. */
  flush(): void {
    this.catchUp(true);
  }

  private catchUp(quiet: boolean): void {
    const { local, outbox } = this;
    local.fold(outbox.evidence, outbox.offset);
    outbox.offset = 0;
    if (this.refits) local.refitIfDue(quiet, this.hold);
  }
}
