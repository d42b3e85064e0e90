import { BankModel } from "../../calibration/bank-model.ts";
import type { BankValues } from "../../calibration/bank-values.ts";
import { ROW_WIDTH } from "../../calibration/item-table.ts";
import type { Settings } from "../../records/settings.ts";
import type { ItemStore } from "./item-store.ts";
import type { PackedListings } from "./listing-pages.ts";
import { specOf, UNSUBMITTED } from "./listing.ts";

/** How long a shard may serve learners without asking. Meanwhile the bank must tell it of any change that cannot wait. */
export const SHARD_LEASE_MS = 30_000;

/** What a shard's catalogue already has. */
export interface DeltaRequest {
  since: number;
  /** The first item of this page. */
  from: number;
  topics: number;
}

/** One page of what has changed in a bank. */
export interface Delta {
  version: number;
  /** Where the next page starts, if there is one. */
  next?: number;
  settings: Settings;
  values: BankValues;
  /** The ids of keys that were revoked lately. */
  revoked: string[];
  /** The table row of an item of which nothing is known. */
  blankRow: Float32Array;
  /** The topics from the number that was asked for on. */
  topics: string[];
  /** The items whose listings have changed. */
  listed: number[];
  moved: number[];
  /** The table rows of the `moved` items. */
  rows: Float32Array;
}

export interface ShardDelta extends Delta {
  listings: PackedListings[];
}

const PAGE_ITEMS = 10_000;

/** Remembers at which version each item last changed, so that a shard is sent only what it lacks. */
export class Publisher {
  version: number;
  private readonly listedAt: number[];
  private readonly movedAt: number[];

  /** Versions rise across restarts, and a restart counts as a change to every item. */
  constructor(
    starts: number,
    private readonly items: ItemStore,
  ) {
    this.version = starts * 2 ** 32;
    this.listedAt = Array<number>(items.size).fill(this.version);
    this.movedAt = this.listedAt.slice();
  }

  listed(item: number): void {
    this.listedAt[item] = this.movedAt[item] = ++this.version;
  }

  /** Call it with no items when only the settings or the bank-wide values changed. */
  moved(items: Iterable<number> = []): void {
    this.version++;
    for (const item of items) this.movedAt[item] = this.version;
  }

  delta({ since, from, topics }: DeltaRequest, settings: Settings, model: BankModel, revoked: string[]): Delta {
    const moved: number[] = [];
    let item = since === this.version ? this.items.size : from;
    for (; item < this.items.size && moved.length < PAGE_ITEMS; item++)
      if (this.movedAt[item] > since) moved.push(item);
    const rows = new Float32Array(moved.length * ROW_WIDTH);
    for (const [index, item] of moved.entries())
      rows.set(model.table.rows.subarray(item * ROW_WIDTH, (item + 1) * ROW_WIDTH), index * ROW_WIDTH);
    const listed = moved.filter((item) => this.listedAt[item] > since);
    return {
      version: this.version,
      next: item < this.items.size ? item : undefined,
      settings,
      values: model.values,
      revoked,
      blankRow: blankRow(model, settings),
      topics: this.items.topics.slice(topics),
      listed,
      moved,
      rows,
    };
  }
}

function blankRow(model: BankModel, { mode }: Settings): Float32Array {
  const empty = new BankModel(mode, model.save());
  empty.specify(0, specOf(UNSUBMITTED));
  return empty.table.rows.slice(0, ROW_WIDTH);
}
