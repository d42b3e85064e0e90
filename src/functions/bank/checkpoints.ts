import { BankModel, type SavedLearning, type Refitted } from "../../calibration/bank-model.ts";
import { EVIDENCE_WIDTH, evidenceItem } from "../../calibration/evidence.ts";
import { STATE_WIDTH } from "../../calibration/item-state.ts";
import { sum } from "../../maths/statistics.ts";
import type { LaneStates } from "../../api/stream.ts";
import type { Mode } from "../../records/settings.ts";
import type { Frame } from "../../api/frame.ts";
import { covers, laneOf, LANES } from "../../api/lanes.ts";
import { Problem } from "../../api/problem.ts";
import type { Outbox } from "../shard/log.ts";
import { Facts } from "../storage.ts";
import type { ItemStore } from "./item-store.ts";

interface Saved {
  /** The watermarks, by lane and then by shard. */
  marks: number[][];
  learning: SavedLearning;
}

const PAGE_ITEMS = 128;
const PAGE_LENGTH = PAGE_ITEMS * STATE_WIDTH;
/** A checkpoint comes this long after a change, so that one covers a burst, such as the lanes of one hand-over. */
const CHECKPOINT_MS = 3000;
/** Each further change puts it off, until there is this much evidence for each page that it would write. */
const EVIDENCE_PER_PAGE = 1000;

/**
 * The item states, and for each lane and shard the watermark of the evidence that is in them. The two are saved
 * together, and only now and then: the shards' logs are the journal, and a restart folds again what came after the watermarks.
 * That holds whether the bank or a stream processor did the folding, so either can take over from the other at any time.
 */
export class Checkpoints {
  readonly model: BankModel;
  /**
   * Names the history that the states belong to. Evidence and states in Kafka count only in their own epoch. It is never
   * stored, so a bank that wakes from an older copy of its data cannot be taken for the one that Kafka remembers.
   */
  epoch = crypto.randomUUID();
  private watermarks: number[][];
  private readonly facts: Facts<Saved>;
  private readonly dirtyPages = new Set<number>();
  private unsaved = 0;
  private timer: ReturnType<typeof setTimeout> | null = null;

  constructor(
    private readonly storage: DurableObjectStorage,
    private readonly items: ItemStore,
    mode: Mode,
  ) {
    this.facts = new Facts(storage.sql);
    this.watermarks = this.facts.get("marks") ?? level([]);
    this.model = new BankModel(mode, this.facts.get("learning"));
    this.model.reserve(items.size);
    items.pages.eachSpec((item, spec) => this.model.specify(item, spec));
    for (const { page, states } of storage.sql.exec<{ page: number; states: ArrayBuffer }>("SELECT * FROM state_pages"))
      this.setStates(page * PAGE_ITEMS, new Float64Array(states));
  }

  /** The sequence number up to which every lane holds a shard's evidence. */
  watermark(shard: number): number {
    return Math.min(...this.watermarks.map((watermarks) => watermarks[shard] ?? 0));
  }

  /** Folds a shard's evidence, unless it no longer starts at that shard's watermark. */
  fold(shard: number, { after, last, evidence }: Outbox): void {
    if (after !== this.watermark(shard) || last === after) return;
    const held = this.watermarks.map((watermarks) => watermarks[shard] ?? 0);
    let end = 0;
    let sequence = last - evidence.length / EVIDENCE_WIDTH;
    for (let offset = 0; offset < evidence.length; offset += EVIDENCE_WIDTH) {
      const item = evidenceItem(evidence, offset);
      if (++sequence <= held[laneOf(item)]) continue;
      if (end < offset) evidence.copyWithin(end, offset, offset + EVIDENCE_WIDTH);
      end += EVIDENCE_WIDTH;
      this.dirtyPages.add(Math.floor(item / PAGE_ITEMS));
    }
    this.model.fold(evidence.subarray(0, end));
    for (const [lane, watermarks] of this.watermarks.entries()) watermarks[shard] = Math.max(held[lane], last);
    this.advanced(last - after);
  }

  /** A lane's states and watermarks, for a processor to go on from. */
  lane(lane: number): Frame<LaneStates> {
    const { states } = this.model;
    const items: number[] = [];
    for (let item = lane; item < this.items.size; item += LANES) items.push(item);
    const numbers = new Float64Array(items.length * STATE_WIDTH);
    for (const [index, item] of items.entries())
      numbers.set(states.subarray(item * STATE_WIDTH, (item + 1) * STATE_WIDTH), index * STATE_WIDTH);
    const watermarks = Array.from(this.watermarks[lane], (watermark) => watermark ?? 0);
    return { header: { epoch: this.epoch, lanes: [{ lane, marks: watermarks, items }] }, numbers };
  }

  /** Takes a processor's changed states, lane by lane, if they hold all that the lane does. Gives the lanes that did not. */
  feed({ header: { lanes }, numbers }: Frame<LaneStates>): number[] {
    const count = sum(lanes.map(({ items }) => items.length));
    const known = lanes.every(({ lane, items }) =>
      items.every((item) => item < this.items.size && laneOf(item) === lane),
    );
    if (!known || numbers.length !== count * STATE_WIDTH)
      throw new Problem(422, "The states do not match this bank's items.");
    const behind: number[] = [];
    const before = sum(this.watermarks.flat());
    let offset = 0;
    for (const { lane, marks: watermarks, items } of lanes) {
      if (covers(watermarks, this.watermarks[lane])) {
        this.watermarks[lane] = watermarks;
        for (const [index, item] of items.entries()) {
          this.model.setState(item, numbers, offset + index * STATE_WIDTH);
          this.dirtyPages.add(Math.floor(item / PAGE_ITEMS));
        }
      } else behind.push(lane);
      offset += items.length * STATE_WIDTH;
    }
    this.advanced((sum(this.watermarks.flat()) - before) / LANES);
    return behind;
  }

  /** Begins a new epoch: whatever is on its way through Kafka is ignored, and sent again from the watermarks. */
  renew(): void {
    this.epoch = crypto.randomUUID();
  }

  /** Takes a refit's result, whose states hold the evidence up to other watermarks. */
  replace(refitted: Refitted, watermarks: number[]): void {
    this.model.adopt(refitted);
    this.watermarks = level(watermarks);
    this.renew();
    for (let page = 0; page * PAGE_ITEMS < this.items.size; page++) this.dirtyPages.add(page);
    this.save();
  }

  save(): void {
    this.close();
    const { model, watermarks } = this;
    this.storage.transactionSync(() => {
      for (const page of this.dirtyPages) {
        const end = Math.min((page + 1) * PAGE_LENGTH, this.items.size * STATE_WIDTH);
        this.storage.sql.exec(
          "INSERT OR REPLACE INTO state_pages VALUES (?, ?)",
          page,
          model.states.slice(page * PAGE_LENGTH, end).buffer,
        );
      }
      this.facts.set("marks", watermarks);
      this.saveLearning();
    });
    this.dirtyPages.clear();
    this.unsaved = 0;
  }

  /** Times and the forecast's weights come from sums that are in no log, so a restart cannot work them out again. */
  saveLearning(): void {
    const learning = this.model.save();
    if (JSON.stringify(learning) !== JSON.stringify(this.facts.get("learning"))) this.facts.set("learning", learning);
  }

  /** Whether the states have moved since the last checkpoint. */
  get dirty(): boolean {
    return this.unsaved > 0;
  }

  close(): void {
    clearTimeout(this.timer);
    this.timer = null;
  }

  private advanced(evidence: number): void {
    this.unsaved += evidence;
    if (this.timer !== null && this.unsaved >= EVIDENCE_PER_PAGE * this.dirtyPages.size) return;
    this.close();
    this.timer = setTimeout(() => this.save(), CHECKPOINT_MS);
  }

  private setStates(first: number, states: Float64Array): void {
    for (let offset = 0; offset < states.length; offset += STATE_WIDTH)
      this.model.setState(first + offset / STATE_WIDTH, states, offset);
  }
}

function level(watermarks: number[]): number[][] {
  return Array.from({ length: LANES }, () => [...watermarks]);
}
