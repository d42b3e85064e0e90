import manifest from "../../../package.json" with { type: "json" };
import type { BankModel } from "../../calibration/bank-model.ts";
import type { Hyperparameters } from "../../calibration/hyperparameters.ts";
import { ROW_WIDTH } from "../../calibration/item-table.ts";
import type { Settings } from "../../records/settings.ts";
import type { ItemStore } from "./item-store.ts";
import type { PackedListings } from "./listing-pages.ts";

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

  /** Call it with no items when only the settings or the hyperparameters changed. */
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

type Head = Pick<Delta, "values" | "blankRow" | "size"> & { writer: string };

const STORED_PAGE_ITEMS = 1000;
const STORED_PAGE_LENGTH = STORED_PAGE_ITEMS * ROW_WIDTH;
/** A smaller bank wakes about as fast as this could be read. */
const LEAST_ITEMS = 5000;
/** It is derived, so what another version wrote is ignored, and needs no migration. */
const WRITER = `${manifest.version} ${ROW_WIDTH}`;

/** A large bank's item table as it lately stood. A shard can start from it while the bank itself is asleep. */
export class StoredTable {
  constructor(private readonly storage: DurableObjectStorage) {}

  /** Writes the pages in which an item has `moved` since the last call. */
  save(head: Omit<Head, "writer">, rows: Float32Array, moved: (item: number) => boolean): void {
    const { size } = head;
    if (size < LEAST_ITEMS) return;
    const whole = this.storage.kv.get<Head>("table")?.writer !== WRITER;
    for (let item = 0; item < size; item++) {
      if (!whole && !moved(item)) continue;
      const page = Math.floor(item / STORED_PAGE_ITEMS);
      const part = rows.subarray(
        page * STORED_PAGE_LENGTH,
        Math.min((page + 1) * STORED_PAGE_LENGTH, size * ROW_WIDTH),
      );
      this.storage.sql.exec("INSERT OR REPLACE INTO derived_rows VALUES (?, ?)", page, part);
      item = (page + 1) * STORED_PAGE_ITEMS - 1;
    }
    this.storage.kv.put("table", { ...head, writer: WRITER });
  }

  /** The rows from item `from` to before `to`, which are ends of pages. Undefined unless it holds `size` items. */
  read(size: number, from: number, to: number): Pick<Delta, "values" | "blankRow" | "rows"> | undefined {
    const head = this.storage.kv.get<Head>("table");
    if (head?.writer !== WRITER || head.size !== size || from % STORED_PAGE_ITEMS !== 0) return undefined;
    const rows = new Float32Array((to - from) * ROW_WIDTH);
    const query = "SELECT page, rows FROM derived_rows WHERE page >= ? AND page < ?";
    const pages = this.storage.sql
      .exec(query, from / STORED_PAGE_ITEMS, to / STORED_PAGE_ITEMS)
      .raw<[number, ArrayBuffer]>();
    for (const [page, bytes] of pages) rows.set(new Float32Array(bytes), page * STORED_PAGE_LENGTH - from * ROW_WIDTH);
    return { values: head.values, blankRow: head.blankRow, rows };
  }
}
