import type { Hyperparameters } from "../../calibration/hyperparameters.ts";
import { ItemTable, ROW_WIDTH } from "../../calibration/item-table.ts";
import { Mastery } from "../../calibration/learner.ts";
import type { ItemContent } from "../../api/next.ts";
import type { AnswerKey } from "../../records/grading.ts";
import { LIMITS } from "../../records/limits.ts";
import type { Settings } from "../../records/settings.ts";
import { Pool } from "../../selection/pool.ts";
import { unpackListings } from "../bank/listing-pages.ts";
import type { Listing } from "../../engine/listing.ts";
import type { ShardDelta } from "../bank/publisher.ts";
import { Cache, jsonBytes } from "../cache.ts";

const catalogues = new Map<string, WeakRef<Catalogue>>();

/** An isolate's copy of one bank's settings, values and item table. All of that bank's shards in the isolate share it. */
export class Catalogue {
  /** Every change up to this version is in. */
  version = 0;
  /** With quotas by topic number. */
  settings!: Settings;
  values!: Hyperparameters;
  mastery!: Mastery;
  /** The ids of keys that were revoked lately. */
  revoked: string[] = [];
  readonly table = new ItemTable();
  readonly pool = new Pool(this.table);
  readonly ids: string[] = [];
  readonly numbers = new Map<string, number>();
  /** Without their priors. */
  readonly listings: Listing[] = [];
  readonly topics: string[] = [];
  private readonly topicNumbers = new Map<string, number>();
  /** The key revision of each item whose key has been corrected. */
  readonly corrected = new Map<number, number>();
  /** Made for the first token. In a bank that takes only scores, it would hold every item. */
  private keyless: Set<number> | undefined;
  /** Fetched when needed. Answer keys are by `revisionKey`. */
  readonly answerKeys = new Cache<number, AnswerKey>(jsonBytes);
  readonly contents = new Cache<number, ItemContent>(jsonBytes);
  private blankRow!: Float32Array;
  private readonly groups = new Map<string, number>();
  /** Shards renew side by side, so an older page may arrive after a newer one. */
  private readonly appliedAt: number[] = [];
  private readonly listedAt: number[] = [];
  private newest = 0;

  static of(uid: string): Catalogue {
    const catalogue = catalogues.get(uid)?.deref() ?? new Catalogue();
    catalogues.set(uid, new WeakRef(catalogue));
    return catalogue;
  }

  /** Whether the bank has yet to hear of this item, or of any topic for it. */
  lacks(id: string, topic?: string): boolean {
    const item = this.numbers.get(id);
    return item === undefined || (topic !== undefined && this.listings[item].topics.length === 0);
  }

  /** Items whose answers cannot be graded. A token can send nothing but an answer, so it is not served them. */
  get ungradable(): ReadonlySet<number> {
    if (!this.keyless) {
      this.keyless = new Set();
      this.listings.forEach((_, item) => this.noteGrading(item));
    }
    return this.keyless;
  }

  /** How many items the bank has. */
  get size(): number {
    return this.listings.length;
  }

  /** For the length of some work, has these unknown ids stand as items of which nothing is known, with numbers past `size`. */
  withStandIns<Result>(unknown: string[], work: () => Result): Result {
    if (unknown.length === 0) return work();
    const { table, ids, numbers } = this;
    const { size } = table;
    for (const id of unknown) {
      numbers.set(id, table.size);
      ids[table.size] = id;
      table.setRow(table.size, this.blankRow, 0);
    }
    try {
      return work();
    } finally {
      for (const id of unknown) numbers.delete(id);
      table.size = table.topics.length = ids.length = size;
    }
  }

  hasTopic(name: string): boolean {
    return this.topicNumbers.has(name);
  }

  /** A topic that no item has takes a number that none can have. */
  topicNumber(name: string, spare = 0): number {
    return this.topicNumbers.get(name) ?? LIMITS.topicsPerBank + spare;
  }

  /** `firstTopic` is the number of topics that the request said it had. */
  apply(
    { version, size, settings, values, topics, listed, listings, moved, rows, revoked, blankRow }: ShardDelta,
    firstTopic: number,
  ): void {
    for (const name of topics.slice(this.topics.length - firstTopic))
      this.topicNumbers.set(name, this.topics.push(name) - 1);
    if (version >= this.newest) {
      const quotas = Object.entries(settings.quotas).map(([name, weight], index) => [
        this.topicNumber(name, index),
        weight,
      ]);
      this.settings = { ...settings, quotas: Object.fromEntries(quotas) };
      [this.values, this.revoked, this.blankRow] = [values, revoked, blankRow];
      this.mastery = new Mastery(this.pool.typical, values, settings.mastery);
      const numbered = (names: string[]): number[] => names.map((name) => this.topicNumber(name));
      this.pool.prerequisites = new Map(
        Object.entries(settings.prerequisites).map(([name, needed]) => [this.topicNumber(name), numbered(needed)]),
      );
      this.newest = version;
    }
    // Room for all of a first load, which would otherwise be copied at each step of its growth.
    if (this.table.size === 0) this.table.rows = new Float32Array(size * ROW_WIDTH);
    for (const [index, item] of moved.entries()) {
      if (this.appliedAt[item] >= version) continue;
      this.appliedAt[item] = version;
      this.table.setRow(item, rows, index * ROW_WIDTH);
      this.pool.moved(item);
    }
    let index = 0;
    for (const packed of listings) {
      const ids = JSON.parse(packed.ids) as string[];
      unpackListings(packed).forEach((listing, place) => {
        const item = listed[index++];
        if (this.listedAt[item] >= version) return;
        this.listedAt[item] = version;
        this.list(item, ids[place], listing);
      });
    }
  }

  private noteGrading(item: number): void {
    const { keyFault, retired } = this.listings[item];
    if (keyFault && !retired) this.keyless?.add(item);
    else this.keyless?.delete(item);
  }

  private list(item: number, id: string, listing: Listing): void {
    const { group, set, step, submitted, retired, keyRevision, topics } = listing;
    this.ids[item] = id;
    if (listing.removed) this.numbers.delete(id);
    else this.numbers.set(id, item);
    this.listings[item] = listing;
    this.table.topics[item] = topics;
    this.contents.delete(item);
    this.noteGrading(item);
    if (keyRevision > 0) this.corrected.set(item, keyRevision);
    if (group !== undefined && !this.groups.has(group)) this.groups.set(group, this.groups.size);
    this.pool.place(item, {
      servable: submitted,
      retired,
      group: group === undefined ? -1 : this.groups.get(group)!,
      set,
      step,
      keyChecked: listing.dismissed?.includes("mis_keyed"),
    });
  }
}

/** One number for an item in one of its revisions. */
export function revisionKey(item: number, revision: number): number {
  return revision * 2 ** 20 + item;
}

export function fromRevisionKey(key: number): [item: number, revision: number] {
  return [key % 2 ** 20, Math.floor(key / 2 ** 20)];
}
