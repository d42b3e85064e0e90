import { EVIDENCE_WIDTH, evidenceView } from "../calibration/evidence.ts";
import { foldEvidence } from "../calibration/item-fold.ts";
import { STATE_WIDTH, stateView } from "../calibration/item-state.ts";
import type { LaneStates, LogRange } from "../api/stream.ts";
import type { Frame } from "../api/frame.ts";
import { LANES, slotOf } from "../api/lanes.ts";
import { NUMBERED_WIDTH } from "./evidence-message.ts";

/** States are kept in the state topic this many to a message. */
const PAGE_SLOTS = 16;
const PAGE_LENGTH = PAGE_SLOTS * STATE_WIDTH;
const UNSENT = 1;
const UNSAVED = 2;

export interface LaneHead {
  epoch: string;
  marks: number[];
  /** How many pages belong with it, which shows if the state topic has lost one. */
  pages: number;
}

/** One lane of one bank in a processor: its states, its watermarks, and which states the bank and the state topic lack. */
export class Lane {
  epoch = "";
  watermarks: number[] = [];
  readonly savedPages = new Set<number>();
  /** The buffer behind `states`, with spare capacity. */
  private room: Float64Array = new Float64Array(0);
  private states = this.room;
  private flags = new Uint8Array(0);

  constructor(
    readonly uid: string,
    readonly lane: number,
  ) {}

  /** Folds the rows that are past the shard's watermark, and says how many. It takes none, and says "gap", if some before them are missing. */
  fold({ header: { shard, after, last }, numbers }: Frame<LogRange>): number | "gap" {
    const watermark = this.watermarks[shard] ?? 0;
    if (after > watermark) return "gap";
    const [state, evidence] = [stateView(), evidenceView()];
    let start = 0;
    while (start < numbers.length && numbers[start + EVIDENCE_WIDTH] <= watermark) start += NUMBERED_WIDTH;
    for (let offset = start; offset < numbers.length; offset += NUMBERED_WIDTH) {
      const slot = slotOf(evidence.seek(numbers, offset).item);
      if (slot >= this.flags.length) this.reserve(slot + 1);
      this.flags[slot] = UNSENT | UNSAVED;
      foldEvidence(state.seek(this.states, slot * STATE_WIDTH), evidence);
    }
    while (this.watermarks.length <= shard) this.watermarks.push(0);
    this.watermarks[shard] = Math.max(watermark, last);
    return (numbers.length - start) / NUMBERED_WIDTH;
  }

  /** Starts again from the bank's copy. Only the states that differ have to be saved. */
  adopt({ header, numbers }: Frame<LaneStates>): void {
    this.reserve(numbers.length / STATE_WIDTH);
    const { states, flags } = this;
    for (let slot = 0; slot < flags.length; slot++) flags[slot] &= UNSAVED;
    for (let at = 0; at < states.length; at++) {
      const value = at < numbers.length ? numbers[at] : 0;
      if (states[at] !== value) flags[Math.floor(at / STATE_WIDTH)] = UNSAVED;
      states[at] = value;
    }
    this.epoch = header.epoch;
    this.watermarks = header.lanes[0].marks;
  }

  /** A copy of the states that the bank may lack. Give the items to `unsent` if it does not take them. */
  takeUnsent(): LaneStates["lanes"][number] & { states: Float64Array } {
    const slots = this.take(UNSENT);
    const states = new Float64Array(slots.length * STATE_WIDTH);
    for (const [index, slot] of slots.entries())
      for (let at = 0; at < STATE_WIDTH; at++) states[index * STATE_WIDTH + at] = this.states[slot * STATE_WIDTH + at];
    return {
      lane: this.lane,
      marks: [...this.watermarks],
      items: slots.map((slot) => slot * LANES + this.lane),
      states,
    };
  }

  unsent(items: number[]): void {
    for (const item of items) this.flags[slotOf(item)] |= UNSENT;
  }

  /** Copies of the pages that have changed since the last call, and the head that goes with them. */
  takeUnsaved(): { head: LaneHead; pages: Map<number, Uint8Array> } {
    const pages = new Map<number, Uint8Array>();
    for (const page of new Set(this.take(UNSAVED).map((slot) => Math.floor(slot / PAGE_SLOTS)))) {
      pages.set(page, new Uint8Array(this.states.slice(page * PAGE_LENGTH, (page + 1) * PAGE_LENGTH).buffer));
      this.savedPages.add(page);
    }
    return { head: { epoch: this.epoch, marks: [...this.watermarks], pages: this.savedPages.size }, pages };
  }

  restorePage(page: number, bytes: Uint8Array): void {
    if (bytes.length !== 8 * PAGE_LENGTH) return;
    this.reserve((page + 1) * PAGE_SLOTS);
    new Uint8Array(this.states.buffer).set(bytes, page * bytes.length);
    this.savedPages.add(page);
  }

  /** Call it after the pages. If any is missing, the lane stays in no epoch, and so starts again from the bank's copy. */
  restoreHead({ epoch, marks, pages }: LaneHead): void {
    if (pages !== this.savedPages.size) return;
    [this.epoch, this.watermarks] = [epoch, marks];
    for (let at = 0; at < this.states.length; at++)
      if (this.states[at] !== 0) this.flags[Math.floor(at / STATE_WIDTH)] = UNSENT;
  }

  /** The slots with a flag, which is cleared. */
  private take(flag: number): number[] {
    const { flags } = this;
    const slots: number[] = [];
    for (let slot = 0; slot < flags.length; slot++) {
      if (flags[slot] & flag) slots.push(slot);
      flags[slot] &= ~flag;
    }
    return slots;
  }

  private reserve(slots: number): void {
    if (slots <= this.flags.length) return;
    const flags = new Uint8Array(PAGE_SLOTS * Math.ceil(slots / PAGE_SLOTS));
    flags.set(this.flags);
    this.flags = flags;
    const length = flags.length * STATE_WIDTH;
    if (length > this.room.length) {
      this.room = new Float64Array(Math.max(length, 2 * this.room.length));
      this.room.set(this.states);
    }
    this.states = this.room.subarray(0, length);
  }
}
