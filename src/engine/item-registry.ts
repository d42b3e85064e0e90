import type { ItemPatch, ItemsSaved } from "../api/items.ts";
import type { ItemContent } from "../api/next.ts";
import { Problem } from "../api/problem.ts";
import { calibrationOf } from "../records/calibration.ts";
import { answerKey, hasKey, keyCorrected, NO_KEY, type AnswerKey } from "../records/grading.ts";
import { hash53 } from "../records/hash.ts";
import type { Item, Trace } from "../records/item.ts";
import { LIMITS } from "../records/limits.ts";
import { UNSUBMITTED, type ItemChange, type Listing, type StoredItem } from "./listing.ts";

const REVISIONS_RECALLED = 20;
const encoder = new TextEncoder();

/**
 * A bank's items, their answer keys by revision, and its topics. Items and topics are numbered from 0, and keep their
 * numbers. It holds the rules for changing them, and a host says how they are stored.
 */
export abstract class ItemRegistry {
  /** How many numbers have been given out. */
  size = 0;
  removed = new Set<number>();
  topics: string[] = [];
  private topicNumbers = new Map<string, number>();

  /** A bank that already has more than `limit` items takes no new ones, and otherwise works as ever. */
  constructor(private readonly limit: number = LIMITS.itemsPerBank) {}

  abstract at(item: number): StoredItem;
  abstract write(entry: StoredItem): StoredItem;
  abstract traces(item: number): Trace[] | undefined;
  protected abstract setTraces(item: number, json: string | undefined): void;
  /** The item that has this id, even if it was removed. */
  protected abstract numbered(id: string): StoredItem | undefined;
  protected abstract storedKey(item: number, revision: number): AnswerKey;
  protected abstract addKey(item: number, revision: number, key: AnswerKey): void;
  protected abstract addTopic(topic: number, name: string): void;
  /** If the work throws, everything must be as it was, `size` and the topics too. */
  protected abstract atomically<Result>(work: () => Result): Result;

  /** How many items the bank has. */
  get held(): number {
    return this.size - this.removed.size;
  }

  /** How many more it can take. */
  get room(): number {
    return Math.min(this.limit - this.held, LIMITS.itemsPerBank - this.size);
  }

  find(id: string): StoredItem | undefined {
    const found = this.numbered(id);
    return found?.listing.removed ? undefined : found;
  }

  get(id: string): StoredItem {
    const stored = this.find(id);
    if (!stored) throw new Problem(404, `There is no item ${JSON.stringify(id)} in this bank.`);
    return stored;
  }

  *from(first: number): Generator<StoredItem> {
    for (let item = first; item < this.size; item++) if (!this.removed.has(item)) yield this.at(item);
  }

  answerKey(item: number, revision: number): AnswerKey {
    return revision === 0 ? NO_KEY : this.storedKey(item, revision);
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

  /** Gives a number to an id that the bank lacks. */
  protected enter(_id: string): Omit<StoredItem, "content"> {
    return { item: this.size++, listing: UNSUBMITTED };
  }

  protected setTopics(topics: string[]): void {
    this.topics = topics;
    this.topicNumbers = new Map(topics.map((name, topic) => [name, topic]));
  }

  private merge({ traces, ...fields }: ItemPatch & { id: string }): ItemChange | undefined {
    const old = this.find(fields.id);
    if (!old && this.room <= 0)
      throw new Problem(422, `A bank holds at most ${this.limit} items. Put the rest in another bank.`);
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

    if (tracesChanged) this.setTraces(item, traces ? tracesJson : undefined);
    const oldKey = this.answerKey(item, before.revision);
    const key = answerKey(content, this.matchedTo(item, before.revision, content, oldKey));
    checkOptions(content);
    const revision = before.revision + Number(JSON.stringify(key) !== JSON.stringify(oldKey));
    if (revision > before.revision) this.addKey(item, revision, key);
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
  private matchedTo(item: number, revision: number, { options = [] }: Item, latest: AnswerKey): AnswerKey {
    const wording = (list: typeof options): string => JSON.stringify(list.map(({ key, text }) => [key, text]));
    const wanted = wording(options);
    if (options.length === 0 || latest.slots === 0 || wording(latest.options) === wanted) return latest;
    for (let earlier = revision - 1; earlier > Math.max(0, revision - REVISIONS_RECALLED); earlier--) {
      const key = this.answerKey(item, earlier);
      if (wording(key.options) === wanted) return { ...key, slots: latest.slots };
    }
    return latest;
  }

  private number(topics: string[] = []): number[] {
    return [...new Set(topics)].map((name) => {
      if (!this.topicNumbers.has(name)) {
        if (this.topics.length >= LIMITS.topicsPerBank)
          throw new Problem(422, `topics: a bank has at most ${LIMITS.topicsPerBank} topics. Use broader ones.`);
        this.addTopic(this.topics.length, name);
        this.topicNumbers.set(name, this.topics.push(name) - 1);
      }
      return this.topicNumbers.get(name)!;
    });
  }
}

function checkOptions({ id, options = [] }: Item): void {
  if (new Set(options.map(({ key }) => key)).size < options.length)
    throw new Problem(422, `Item ${JSON.stringify(id)}, options: two share a key. Give each its own.`);
}

/** The reply to a `save` of so many items. */
export function savedCounts(sent: number, changes: ItemChange[]): ItemsSaved {
  const created = changes.filter((change) => change.created).length;
  return { created, updated: changes.length - created, unchanged: sent - changes.length };
}
