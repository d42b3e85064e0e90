import { ItemRegistry } from "../engine/item-registry.ts";
import type { StoredItem } from "../engine/listing.ts";
import type { AnswerKey } from "../records/grading.ts";
import type { Trace } from "../records/item.ts";

/** All that is kept of an item. Its `keys` are by revision, from 1, and its `traces` are JSON. */
export interface KeptItem extends StoredItem {
  keys: AnswerKey[];
  traces?: string;
}

/** A bank's items in memory. */
export class MemoryItems extends ItemRegistry {
  private readonly numbers = new Map<string, number>();
  /** What the items that the work in hand has changed were like before it. */
  private readonly replaced = new Map<number, KeptItem>();

  constructor(
    readonly kept: KeptItem[] = [],
    topics: string[] = [],
  ) {
    super();
    this.size = kept.length;
    for (const { item, content } of kept) this.numbers.set(content.id, item);
    this.setTopics(topics);
  }

  at(item: number): StoredItem {
    return this.kept[item];
  }

  write(entry: StoredItem): StoredItem {
    this.change(entry.item, entry);
    this.numbers.set(entry.content.id, entry.item);
    return entry;
  }

  traces(item: number): Trace[] | undefined {
    const json = this.kept[item]?.traces;
    return json === undefined ? undefined : (JSON.parse(json) as Trace[]);
  }

  protected setTraces(item: number, traces: string | undefined): void {
    this.change(item, { traces });
  }

  protected numbered(id: string): StoredItem | undefined {
    const item = this.numbers.get(id);
    return item === undefined ? undefined : this.kept[item];
  }

  protected storedKey(item: number, revision: number): AnswerKey {
    return this.kept[item].keys[revision - 1];
  }

  protected addKey(item: number, _revision: number, key: AnswerKey): void {
    this.change(item, { keys: [...(this.kept[item]?.keys ?? []), key] });
  }

  /** The registry's own list is all that is needed. */
  protected addTopic(): void {}

  protected atomically<Result>(work: () => Result): Result {
    const [size, topics] = [this.size, this.topics.length];
    try {
      return work();
    } catch (error) {
      for (const [item, before] of this.replaced) this.kept[item] = before;
      for (const added of this.kept.splice(size)) this.numbers.delete(added?.content?.id);
      this.size = size;
      this.setTopics(this.topics.slice(0, topics));
      throw error;
    } finally {
      this.replaced.clear();
    }
  }

  private change(item: number, fields: Partial<KeptItem>): void {
    const before = this.kept[item] as KeptItem | undefined;
    if (!this.replaced.has(item)) this.replaced.set(item, before!);
    this.kept[item] = { keys: [], ...before, ...fields } as KeptItem;
  }
}
