import type { BankModel } from "../../calibration/bank-model.ts";
import type { Hyperparameters } from "../../calibration/hyperparameters.ts";
import { ROW_WIDTH } from "../../calibration/item-table.ts";
import type { Settings } from "../../records/settings.ts";
import type { ItemStore } from "./item-store.ts";
import type { PackedListings } from "./listing-pages.ts";
import type { StoredTable } from "./stored-table.ts";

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
  /** How many items the bank has. */
  size: number;
  /** Where the next page starts, if there is one. */
  next?: number;
  settings: Settings;
  values: Hyperparameters;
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
/** Versions rise across restarts: each start begins a new range of this many. */
const VERSIONS_A_START = 2 ** 32;

/** Remembers at which version each item last changed, so that a shard is sent only what it lacks. */
export class Publisher {
  version: number;
  private readonly listedAt: number[];
  private readonly movedAt: number[];
  private stored = { version: 0, at: 0 };

  /** A restart counts as a change to every item, but for the listings that `deltaAsleep` has given since the last. */
  constructor(
    starts: number,
    private readonly items: ItemStore,
    private readonly table: StoredTable,
  ) {
    this.version = starts * VERSIONS_A_START;
    this.listedAt = Array<number>(items.size).fill(this.version - 1);
    this.movedAt = Array<number>(items.size).fill(this.version);
  }

  listed(item: number): void {
    this.listedAt[item] = this.movedAt[item] = ++this.version;
  }

  /** Call it with no items when only the settings or the bank-wide values changed. */
  moved(items: Iterable<number> = []): void {
    this.version++;
    for (const item of items) this.movedAt[item] = this.version;
  }

  /** Brings the stored table up to date, unless that was done within `restMs`. */
  store(model: BankModel, restMs = 0): void {
    const { version, at } = this.stored;
    if (version === this.version || Date.now() - at < restMs) return;
    const head = { size: this.items.size, values: model.values, blankRow: model.blankRow() };
    this.table.save(head, model.table.rows, (item) => this.movedAt[item] > version);
    this.stored = { version: this.version, at: Date.now() };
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
      size: this.items.size,
      next: item < this.items.size ? item : undefined,
      settings,
      values: model.values,
      revoked,
      blankRow: model.blankRow(),
      topics: this.items.topics.slice(topics),
      listed,
      moved,
      rows,
    };
  }
}

/**
 * A page of the catalogue for a shard that has none, from storage alone, so that a learner need not wait for the bank to
 * wake. Its version lies between the bank's last start and its next. Only its estimates can be behind.
 */
export function deltaAsleep(
  { starts, ...facts }: Pick<Delta, "settings" | "revoked"> & { starts: number },
  items: ItemStore,
  table: StoredTable,
  { since, from, topics }: DeltaRequest,
): ShardDelta | undefined {
  const { size } = items;
  const end = Math.min(from + PAGE_ITEMS, size);
  const stored = since === 0 ? table.read(size, from, end) : undefined;
  if (!stored) return undefined;
  const moved = Array.from({ length: end - from }, (_, index) => from + index);
  return {
    ...facts,
    ...stored,
    version: (starts + 1) * VERSIONS_A_START - 1,
    size,
    next: end < size ? end : undefined,
    topics: items.topics.slice(topics),
    moved,
    listed: moved,
    listings: items.pages.packed(moved),
  };
}
