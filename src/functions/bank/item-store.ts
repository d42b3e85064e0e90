import { ItemRegistry } from "../../engine/item-registry.ts";
import { UNSUBMITTED, type Listing, type StoredItem } from "../../engine/listing.ts";
import { NO_KEY, type AnswerKey } from "../../records/grading.ts";
import type { Trace } from "../../records/item.ts";
import { LIMITS } from "../../records/limits.ts";
import type { Env } from "../env.ts";
import { ListingPages, type ListingRow } from "./listing-pages.ts";

type ItemRow = { item: number; id: string; listing: string; content: string };

/** Far inside the 32 MiB that a call between objects may carry. */
const KEY_PAGE_CHARACTERS = 2_000_000;

function stored({ item, id, listing, content }: ItemRow): StoredItem {
  return { item, listing: JSON.parse(listing) as Listing, content: { id, ...(JSON.parse(content) as object) } };
}

function itemLimit({ ITEMWISE_MAX_ITEMS: given }: Env): number {
  return Math.min(Math.floor(Number(given)) || LIMITS.itemsOnCloudflare, LIMITS.itemsPerBank);
}

/** A bank's items in its object's tables. */
export class ItemStore extends ItemRegistry {
  readonly pages: ListingPages;

  constructor(
    private readonly storage: DurableObjectStorage,
    env: Env,
  ) {
    super(itemLimit(env));
    this.pages = new ListingPages(storage.sql, this);
    this.count();
  }

  private get sql(): SqlStorage {
    return this.storage.sql;
  }

  at(item: number): StoredItem {
    return stored(this.sql.exec<ItemRow>("SELECT * FROM items WHERE item = ?", item).one());
  }

  /** In rising order. */
  listings(items: number[]): Iterable<ListingRow> {
    const query = "SELECT item, id, listing FROM items WHERE item IN (SELECT value FROM json_each(?)) ORDER BY item";
    return this.sql.exec(query, JSON.stringify(items)).raw<ListingRow>();
  }

  traces(item: number): Trace[] | undefined {
    const [row] = this.sql.exec<{ json: string }>("SELECT json FROM traces WHERE item = ?", item);
    return row && (JSON.parse(row.json) as Trace[]);
  }

  /** The keys of the first of these revisions: as many as one reply should carry. */
  answerKeys(revisions: [item: number, revision: number][]): AnswerKey[] {
    const keys: AnswerKey[] = [];
    for (let characters = 0; keys.length < revisions.length && characters < KEY_PAGE_CHARACTERS;) {
      const key = this.answerKey(...revisions[keys.length]);
      characters += JSON.stringify(key).length;
      keys.push(key);
    }
    return keys;
  }

  /** Leaves nothing of these items but their numbers, and their keys so far. */
  remove(items: number[]): StoredItem[] {
    return this.atomically(() =>
      items.map((item) => {
        const { listing, content } = this.at(item);
        const { revision, keyRevision } = listing;
        this.setTraces(item, undefined);
        this.sql.exec("DELETE FROM imported_items WHERE item = ?", item);
        this.sql.exec("INSERT OR IGNORE INTO removed_items VALUES (?)", item);
        this.removed.add(item);
        const bare: Listing = { ...UNSUBMITTED, revision, keyRevision, retired: true, removed: true };
        return this.write({ item, listing: bare, content: { id: content.id, retired: true } });
      }),
    );
  }

  write(entry: StoredItem): StoredItem {
    const { id, ...content } = entry.content;
    this.sql.exec(
      `INSERT INTO items VALUES (?, ?, ?, ?)
       ON CONFLICT (item) DO UPDATE SET listing = excluded.listing, content = excluded.content`,
      entry.item,
      id,
      JSON.stringify(entry.listing),
      JSON.stringify(content),
    );
    this.pages.changed();
    return entry;
  }

  protected numbered(id: string): StoredItem | undefined {
    return this.sql.exec<ItemRow>("SELECT * FROM items WHERE id = ?", id).toArray().map(stored)[0];
  }

  protected storedKey(item: number, revision: number): AnswerKey {
    const query = "SELECT json FROM answer_keys WHERE item = ? AND revision = ?";
    return JSON.parse(this.sql.exec<{ json: string }>(query, item, revision).one().json) as AnswerKey;
  }

  protected addKey(item: number, revision: number, key: AnswerKey): void {
    this.sql.exec("INSERT INTO answer_keys VALUES (?, ?, ?)", item, revision, JSON.stringify(key));
  }

  protected setTraces(item: number, json: string | undefined): void {
    this.sql.exec("DELETE FROM traces WHERE item = ?", item);
    if (json !== undefined) this.sql.exec("INSERT INTO traces VALUES (?, ?)", item, json);
  }

  protected addTopic(topic: number, name: string): void {
    this.sql.exec("INSERT INTO topics VALUES (?, ?)", topic, name);
  }

  /** An id that was removed takes the number that it had. */
  protected override enter(id: string): Omit<StoredItem, "content"> {
    const old = this.removed.size > 0 ? this.numbered(id) : undefined;
    if (!old) return super.enter(id);
    this.sql.exec("DELETE FROM removed_items WHERE item = ?", old.item);
    this.removed.delete(old.item);
    const { item, listing } = old;
    const revision = listing.revision + Number(listing.revision > 0);
    if (revision > 0) this.addKey(item, revision, { ...NO_KEY, afresh: true });
    return { item, listing: { ...UNSUBMITTED, revision, keyRevision: listing.keyRevision } };
  }

  protected atomically<Result>(work: () => Result): Result {
    try {
      return this.storage.transactionSync(work);
    } catch (error) {
      this.count();
      throw error;
    }
  }

  private count(): void {
    this.size = this.sql.exec<{ size: number }>("SELECT coalesce(max(item) + 1, 0) AS size FROM items").one().size;
    this.removed = new Set([...this.sql.exec("SELECT item FROM removed_items").raw<[number]>()].flat());
    this.setTopics([...this.sql.exec("SELECT name FROM topics ORDER BY topic").raw<[string]>()].flat());
  }
}
