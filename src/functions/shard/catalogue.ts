import type { ItemContent } from "../../api/next.ts";
import { ItemTable, ROW_WIDTH } from "../../calibration/item-table.ts";
import { Catalogue } from "../../engine/catalogue.ts";
import type { AnswerKey } from "../../records/grading.ts";
import { unpackListings } from "../bank/listing-pages.ts";
import type { ShardDelta } from "../bank/publisher.ts";
import { Cache, jsonBytes } from "../cache.ts";

const catalogues = new Map<string, WeakRef<LeasedCatalogue>>();

/** An isolate's copy of one bank's catalogue, kept up by deltas. All of that bank's shards in the isolate share it. */
export class LeasedCatalogue extends Catalogue {
  /** Every change up to this version is in. */
  version = 0;
  /** The ids of keys that were revoked lately. */
  revoked: string[] = [];
  /** Fetched when needed. Answer keys are by `revisionKey`. */
  readonly answerKeys = new Cache<number, AnswerKey>(jsonBytes);
  readonly contents = new Cache<number, ItemContent>(jsonBytes);
  private blank!: Float32Array;
  /** Shards renew side by side, so an older page may arrive after a newer one. */
  private readonly appliedAt: number[] = [];
  private readonly listedAt: number[] = [];
  private newest = 0;

  static of(uid: string): LeasedCatalogue {
    const catalogue = catalogues.get(uid)?.deref() ?? new LeasedCatalogue(new ItemTable());
    catalogues.set(uid, new WeakRef(catalogue));
    return catalogue;
  }

  /** The key must have been fetched. */
  answerKey(item: number, revision: number): AnswerKey {
    return this.answerKeys.get(revisionKey(item, revision))!;
  }

  /** `firstTopic` is the number of topics that the request said it had. */
  apply(
    { version, size, settings, values, topics, listed, listings, moved, rows, revoked, blankRow }: ShardDelta,
    firstTopic: number,
  ): void {
    this.addTopics(topics.slice(this.topics.length - firstTopic));
    if (version >= this.newest) {
      this.configure(settings, values);
      [this.revoked, this.blank, this.newest] = [revoked, blankRow, version];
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
        this.contents.delete(item);
        this.list(item, ids[place], listing);
      });
    }
  }

  protected blankRow(): Float32Array {
    return this.blank;
  }
}

/** One number for an item in one of its revisions. */
export function revisionKey(item: number, revision: number): number {
  return revision * 2 ** 20 + item;
}

export function fromRevisionKey(key: number): [item: number, revision: number] {
  return [key % 2 ** 20, Math.floor(key / 2 ** 20)];
}
