import type { BankModel } from "../../calibration/bank-model.ts";
import type { BankValues } from "../../calibration/bank-values.ts";
import { ROW_WIDTH } from "../../calibration/item-table.ts";
import type { Settings } from "../../records/settings.ts";
import type { ItemStore, ListingRow } from "./item-store.ts";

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
  /** The topics from the number that was asked for on. */
  topics: string[];
  listings: ListingRow[];
  moved: number[];
  /** The table rows of the `moved` items. */
  rows: Float32Array;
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
    this.listedAt = Array.from({ length: items.size }, () => this.version);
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

  delta({ since, from, topics }: DeltaRequest, settings: Settings, model: BankModel): Delta {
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
      topics: this.items.topics.slice(topics),
      listings: listed.length > 0 ? [...this.items.listings(listed)] : [],
      moved,
      rows,
    };
  }
}
