import type { Incoming } from "./kafka/consume.ts";
import type { Outgoing } from "./kafka/produce.ts";
import { Lane, type LaneHead } from "./lane.ts";
import type { Names } from "./topics.ts";

const KEY = /^([\w-]+)\/(?:published|(\d)(?:\/(\d{1,4}))?)$/;

/** How far a bank's estimates have been written: the items below `count`, as they stood at this version. */
export interface Published {
  count: number;
  epoch: string;
  version: number;
}

/**
 * All that a processor knows of one partition, and its form in the state topic: `UID/LANE` is a lane's head,
 * `UID/LANE/PAGE` a page of its states, and `UID/published` how far the bank's estimates have been written.
 */
export class PartitionState {
  private readonly lanes = new Map<string, Lane>();
  private readonly published = new Map<string, Published>();
  private readonly changed = new Set<Lane>();
  private deletions: Outgoing[] = [];

  constructor(
    private readonly names: Names,
    private readonly partition: number,
  ) {}

  async restore(messages: AsyncIterable<Incoming>): Promise<void> {
    const heads = new Map<Lane, LaneHead>();
    for await (const { key, value } of messages) {
      const [known, uid, number, page] = KEY.exec(key?.toString() ?? "") ?? [];
      if (!known) continue;
      if (number === undefined) {
        if (value) this.published.set(uid, JSON.parse(value.toString()) as Published);
        else this.published.delete(uid);
      } else if (!value) this.lanes.delete(`${uid}/${number}`);
      else if (page !== undefined) this.lane(uid, Number(number)).restorePage(Number(page), value);
      else heads.set(this.lane(uid, Number(number)), JSON.parse(value.toString()) as LaneHead);
    }
    for (const [lane, head] of heads) lane.restoreHead(head);
  }

  lane(uid: string, number: number): Lane {
    const key = `${uid}/${number}`;
    return this.lanes.get(key) ?? this.lanes.set(key, new Lane(uid, number)).get(key)!;
  }

  epochOf(uid: string, number: number): string | undefined {
    return this.lanes.get(`${uid}/${number}`)?.epoch;
  }

  touch(lane: Lane): void {
    this.changed.add(lane);
  }

  publishedOf(uid: string): Published {
    return this.published.get(uid) ?? { count: 0, epoch: "", version: 0 };
  }

  /** The message to commit with a bank's estimates. */
  publishing(uid: string, published: Published): Outgoing {
    this.published.set(uid, published);
    return this.record(`${uid}/published`, JSON.stringify(published));
  }

  /** Forgets every other bank, with its estimates, and says if there is anything to commit. */
  keepOnly(banks: Set<string>): boolean {
    for (const [key, lane] of this.lanes) {
      if (banks.has(lane.uid)) continue;
      for (const page of lane.savedPages) this.deletions.push(this.record(`${key}/${page}`, null));
      this.deletions.push(this.record(key, null));
      this.lanes.delete(key);
      this.changed.delete(lane);
    }
    for (const [uid, { count }] of this.published) {
      if (banks.has(uid)) continue;
      for (let item = 0; item < count; item++)
        this.deletions.push({ topic: this.names.estimates, key: `${uid}/${item}`, value: null });
      this.deletions.push(this.record(`${uid}/published`, null));
      this.published.delete(uid);
    }
    return this.deletions.length > 0;
  }

  /** The messages that bring the state topic up to this moment. */
  takeChanges(): Outgoing[] {
    const messages = this.deletions;
    this.deletions = [];
    for (const lane of this.changed) {
      const { head, pages } = lane.takeUnsaved();
      const key = `${lane.uid}/${lane.lane}`;
      for (const [page, bytes] of pages) messages.push(this.record(`${key}/${page}`, bytes));
      messages.push(this.record(key, JSON.stringify(head)));
    }
    this.changed.clear();
    return messages;
  }

  private record(key: string, value: Outgoing["value"]): Outgoing {
    return { topic: this.names.state, partition: this.partition, key, value };
  }
}
