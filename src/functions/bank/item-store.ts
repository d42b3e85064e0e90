import type { ItemPatch } from "../../api/items.ts";
import type { ItemContent } from "../../api/next.ts";
import { answerKey, hasKey, keyCorrected, NO_KEY, type AnswerKey } from "../../records/grading.ts";
import type { Item, Trace } from "../../records/item.ts";
import { calibrationOf } from "../../records/calibration.ts";
import { hash53 } from "../../records/hash.ts";
import { LIMITS } from "../../records/limits.ts";
import { Problem } from "../../api/problem.ts";
import { ListingPages } from "./listing-pages.ts";
import { UNSUBMITTED, type Listing } from "../../engine/listing.ts";

export type ListingRow = [item: number, id: string, listing: string];
type ItemRow = { item: number; id: string; listing: string; content: string };

export interface StoredItem {
  /** The item's number: its place in every table, for life. */
  item: number;
  listing: Listing;
  /** Everything submitted but the traces. */
  content: Item;
}

export interface ItemChange extends StoredItem {
  created: boolean;
  keyCorrected: boolean;
}

/** Far inside the 32 MiB that a call between objects may carry. */
const KEY_PAGE_CHARACTERS = 2_000_000;
const REVISIONS_RECALLED = 20;
const encoder = new TextEncoder();

function stored({ item, id, listing, content }: ItemRow): StoredItem {
  return { item, listing: JSON.parse(listing) as Listing, content: { id, ...(JSON.parse(content) as object) } };
}

/** A bank's items, their answer keys by revision, and its topics. Items and topics are numbered from 0, and keep their numbers. */
export class ItemStore {
  readonly pages: ListingPages;
  /** How many numbers have been given out. */
  size = 0;
  removed = new Set<number>();
  topics: string[] = [];
  private topicNumbers = new Map<string, number>();

  constructor(private readonly storage: DurableObjectStorage) {
    this.pages = new ListingPages(storage.sql, this);
    this.count();
  }

  private get sql(): SqlStorage {
    return this.storage.sql;
  }

  /** How many items the bank has. */
  get held(): number {
    return this.size - this.removed.size;
  }

  /** How many more it can take. */
  get room(): number {
    return Math.min(LIMITS.itemsPerBank - this.held, LIMITS.itemsEverHeld - this.size);
  }

  find(id: string): StoredItem | undefined {
    const found = this.numbered(id);
    return found?.listing.removed ? undefined : found;
  }

  at(item: number): StoredItem {
    return stored(this.sql.exec<ItemRow>("SELECT * FROM items WHERE item = ?", item).one());
  }

  *from(first: number): Generator<StoredItem> {
    for (let item = first; item < this.size; item++) if (!this.removed.has(item)) yield this.at(item);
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

  answerKey(item: number, revision: number): AnswerKey {
    if (revision === 0) return NO_KEY;
    const query = "SELECT json FROM answer_keys WHERE item = ? AND revision = ?";
    return JSON.parse(this.sql.exec<{ json: string }>(query, item, revision).one().json) as AnswerKey;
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

  /** What a learner is shown. The options are those of the revision that the answer will be read against. */
  content(item: number, revision: number): ItemContent {
    const { id, passage, stem, set, step } = this.at(item).content;
    const marking = this.answerKey(item, revision);
    const options = marking.options.map(({ key, text }) => ({ key, text }));
    const multiple = marking.right.some((slots) => slots.length > 1) || undefined;
    return { id, passage, stem, set, step, options: options.length > 0 ? options : undefined, multiple };
  }

  /** Creates or updates items, all or none. Gives what changed, and nothing for an item that did not. */
  save(patches: (ItemPatch & { id: string })[]): ItemChange[] {
    return this.atomically(() => patches.flatMap((patch) => this.merge(patch) ?? []));
  }

  /**
   * Numbers items that responses or candidates name before anyone submits them, and gives a response's topic to an item
   * that has none, as far as the bank has room.
   */
  register(named: { id: string; topic?: string }[]): StoredItem[] {
    return this.atomically(() =>
      named.flatMap(({ id, topic }) => {
        const old = this.find(id);
        const fits = topic !== undefined && (this.topicNumbers.has(topic) || this.topics.length < LIMITS.topicsPerBank);
        if (old ? !fits || old.listing.topics.length > 0 : this.room <= 0) return [];
        const { item, listing: before } = old ?? this.enter(id);
        const content = { id, ...old?.content, topics: fits ? [topic] : undefined };
        const listing = { ...before, topics: this.number(content.topics) };
        return this.write({ item, listing, content });
      }),
    );
  }

  /** Leaves nothing of these items but their numbers, and their keys so far. */
  remove(items: number[]): StoredItem[] {
    return this.atomically(() =>
      items.map((item) => {
        const { listing, content } = this.at(item);
        const { revision, keyRevision } = listing;
        this.sql.exec("DELETE FROM traces WHERE item = ?", item);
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

  private numbered(id: string): StoredItem | undefined {
    return this.sql.exec<ItemRow>("SELECT * FROM items WHERE id = ?", id).toArray().map(stored)[0];
  }

  /** Gives a number to an id that the bank lacks: the one that it had, if it was removed. */
  private enter(id: string): Omit<StoredItem, "content"> {
    const old = this.removed.size > 0 ? this.numbered(id) : undefined;
    if (!old) return { item: this.size++, listing: UNSUBMITTED };
    this.sql.exec("DELETE FROM removed_items WHERE item = ?", old.item);
    this.removed.delete(old.item);
    const { item, listing } = old;
    const revision = listing.revision + Number(listing.revision > 0);
    if (revision > 0)
      this.sql.exec(
        "INSERT INTO answer_keys VALUES (?, ?, ?)",
        item,
        revision,
        JSON.stringify({ ...NO_KEY, afresh: true }),
      );
    return { item, listing: { ...UNSUBMITTED, revision, keyRevision: listing.keyRevision } };
  }

  private merge({ traces, ...fields }: ItemPatch & { id: string }): ItemChange | undefined {
    const old = this.find(fields.id);
    if (!old && this.room <= 0)
      throw new Problem(422, `A bank holds at most ${LIMITS.itemsPerBank} items. Put the rest in another bank.`);
    const { item, listing: before } = old ?? this.enter(fields.id);
    const merged = Object.entries({ ...old?.content, ...fields }).filter(
      ([, value]) => value !== null && value !== false,
    );
    const content = Object.fromEntries(merged) as Item;
    const [json, tracesJson] = [JSON.stringify(content), JSON.stringify(traces ?? null)];
    if (encoder.encode(json + tracesJson).length > LIMITS.itemBytes)
      throw new Problem(
        413,
        `Item ${JSON.stringify(content.id)} is over ${LIMITS.itemBytes} bytes. Send fewer or shorter traces.`,
      );
    const tracesChanged = traces !== undefined && tracesJson !== JSON.stringify(this.traces(item) ?? null);
    if (before.submitted && !tracesChanged && json === JSON.stringify(old?.content)) return undefined;

    if (tracesChanged) this.sql.exec("DELETE FROM traces WHERE item = ?", item);
    if (tracesChanged && traces) this.sql.exec("INSERT INTO traces VALUES (?, ?)", item, tracesJson);
    const oldKey = this.answerKey(item, before.revision);
    const key = answerKey(content, this.matchedTo(item, content, oldKey));
    checkOptions(content);
    const revision = before.revision + Number(JSON.stringify(key) !== JSON.stringify(oldKey));
    if (revision > before.revision)
      this.sql.exec("INSERT INTO answer_keys VALUES (?, ?, ?)", item, revision, JSON.stringify(key));
    let marked = oldKey;
    for (let earlier = before.revision - 1; earlier > 0 && hasKey(key) && !hasKey(marked) && !marked.afresh; earlier--)
      marked = this.answerKey(item, earlier);
    const corrected = keyCorrected(marked, key);
    if (corrected && fields.dismissed === undefined) delete content.dismissed;
    const onlyDismisses = old && String(Object.keys(fields).sort()) === "dismissed,id";
    const listing: Listing = {
      ...before,
      submitted: before.submitted || !onlyDismisses,
      retired: content.retired || undefined,
      revision,
      keyRevision: before.keyRevision + Number(corrected),
      topics: this.number(content.topics),
      group: content.group,
      family: content.family === undefined ? undefined : hash53(content.family),
      set: content.set,
      step: content.step,
      options: key.options.length,
      keyOption: key.right.length === 1 && key.right[0].length === 1 ? key.right[0][0] : -1,
      keyFault: !hasKey(key) ? "missing" : key.options.length > 0 && key.right.length === 0 ? "stray" : undefined,
      dismissed: content.dismissed,
      parameters: calibrationOf(content),
      guessing: calibrationOf(content) ? undefined : content.parameters?.c,
    };
    return { ...this.write({ item, listing, content }), created: !old, keyCorrected: corrected };
  }

  /** What an item's options are matched to. Those that it has had before take their slots again, so stored choices hold. */
  private matchedTo(item: number, { options = [] }: Item, latest: AnswerKey): AnswerKey {
    const wording = (list: typeof options): string => JSON.stringify(list.map(({ key, text }) => [key, text]));
    const wanted = wording(options);
    if (options.length === 0 || latest.slots === 0 || wording(latest.options) === wanted) return latest;
    const query = "SELECT json FROM answer_keys WHERE item = ? ORDER BY revision DESC LIMIT ?";
    const rows = this.sql.exec<{ json: string }>(query, item, REVISIONS_RECALLED).toArray();
    const same = rows.map(({ json }) => JSON.parse(json) as AnswerKey).find((key) => wording(key.options) === wanted);
    return same ? { ...same, slots: latest.slots } : latest;
  }

  private number(topics: string[] = []): number[] {
    return [...new Set(topics)].map((name) => {
      if (!this.topicNumbers.has(name)) {
        if (this.topics.length >= LIMITS.topicsPerBank)
          throw new Problem(422, `topics: a bank has at most ${LIMITS.topicsPerBank} topics. Use broader ones.`);
        this.sql.exec("INSERT INTO topics VALUES (?, ?)", this.topics.length, name);
        this.topicNumbers.set(name, this.topics.push(name) - 1);
      }
      return this.topicNumbers.get(name)!;
    });
  }

  private atomically<Result>(work: () => Result): Result {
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
    this.topics = Array.from(
      this.sql.exec<{ name: string }>("SELECT name FROM topics ORDER BY topic"),
      ({ name }) => name,
    );
    this.topicNumbers = new Map(this.topics.map((name, topic) => [name, topic]));
  }
}

function checkOptions({ id, options = [] }: Item): void {
  if (new Set(options.map(({ key }) => key)).size < options.length)
    throw new Problem(422, `Item ${JSON.stringify(id)}, options: two share a key. Give each its own.`);
}
