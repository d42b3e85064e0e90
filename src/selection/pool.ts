import type { ItemTable } from "../calibration/item-table.ts";
import { TypicalItems } from "../calibration/typical-items.ts";
import { ItemSets } from "./item-sets.ts";
import { type Layout, ItemIndex } from "./item-index.ts";

export interface Placement {
  /** Whether the item may be served without being named as a candidate. */
  servable: boolean;
  /** −1 for none. */
  group: number;
  /** The set that it is served with, and its place there. */
  set?: string;
  step?: number;
  /** A retired item is never served, even as a candidate. */
  retired?: boolean;
  /** Whether an author has dismissed the flag on its key. */
  keyChecked?: boolean;
}

/** Items to choose from. Many come with an index; few are scanned. */
export interface Scope {
  items: ReadonlySet<number>;
  index: ItemIndex | undefined;
}

interface Section extends Scope {
  items: Set<number>;
}

/** How the whole bank's items, or a topic's, happen to lie. That decides which of them a random number picks. */
export interface SectionOrder {
  topic?: number;
  items: number[];
  /** Its layout, by its place in a list of them. */
  index?: { layout: number; items: number[] };
}

const EMPTY: Scope = { items: new Set(), index: undefined };
const NO_TOPICS: readonly number[] = [];

/** The items that a bank can serve, indexed as a whole and by topic. */
export class Pool {
  readonly sets = new ItemSets();
  readonly typical: TypicalItems;
  /** The topics that each topic needs first. */
  prerequisites = new Map<number, readonly number[]>();
  private readonly whole: Section = { items: new Set(), index: undefined };
  private readonly byTopic = new Map<number, Section>();
  /** The topics that each servable item is filed under. */
  private readonly filed: (readonly number[] | undefined)[] = [];
  private readonly groups: number[] = [];
  private readonly retirees = new Set<number>();
  private readonly checked = new Set<number>();

  constructor(readonly table: ItemTable) {
    this.typical = new TypicalItems(table, (item) => !this.retired(item));
  }

  /** Adds an item or changes its standing. Its row and topics must be in the table. */
  place(item: number, { servable, group, set, step, retired = false, keyChecked }: Placement): void {
    while (this.groups.length <= item) {
      this.groups.push(-1);
      this.filed.push(undefined);
    }
    this.groups[item] = group;
    this.sets.place(item, retired ? undefined : set, step);
    if (retired) this.retirees.add(item);
    else this.retirees.delete(item);
    if (keyChecked) this.checked.add(item);
    else this.checked.delete(item);
    this.withdraw(item);
    if (servable && !retired) this.enter(item);
    this.typical.moved(item);
  }

  /** Call this when an item's row or topics have changed in the table. */
  moved(item: number): void {
    this.typical.moved(item);
    const topics = this.filed[item];
    if (topics === undefined) return;
    if (topics === this.topicsOf(item)) {
      this.whole.index?.put(item);
      for (const topic of topics) this.byTopic.get(topic)!.index?.put(item);
    } else {
      this.withdraw(item);
      this.enter(item);
    }
  }

  /** How many items are servable. */
  get size(): number {
    return this.whole.items.size;
  }

  /** By number, the topics that have a servable item. */
  get topics(): ReadonlyMap<number, Scope> {
    return this.byTopic;
  }

  servable(item: number): boolean {
    return this.filed[item] !== undefined;
  }

  retired(item: number): boolean {
    return this.retirees.has(item);
  }

  /** Whether the item's key is in doubt and nobody has looked, which keeps it out of tests. */
  suspect(item: number): boolean {
    return this.table.misKeyed(item) && !this.checked.has(item);
  }

  group(item: number): number {
    return this.groups[item] ?? -1;
  }

  topicsOf(item: number): readonly number[] {
    return this.table.topics[item] ?? NO_TOPICS;
  }

  /** The servable items of a topic, or of the whole bank. An index is built when first asked for, and then kept up. */
  scope(layout: Layout, topic?: number): Scope {
    const section = topic === undefined ? this.whole : this.byTopic.get(topic);
    if (section === undefined) return EMPTY;
    if (section.items.size <= layout.scanUpTo) section.index = undefined;
    else if (section.index?.layout !== layout) section.index = new ItemIndex(layout, this.table, section.items);
    return section;
  }

  order(layouts: Layout[]): SectionOrder[] {
    return [[undefined, this.whole] as const, ...this.byTopic].map(([topic, { items, index }]) => ({
      topic,
      items: [...items],
      index: index && { layout: layouts.indexOf(index.layout), items: index.items },
    }));
  }

  /** Lays the items as `order` found them in a pool that had the same ones. */
  arrange(order: SectionOrder[], layouts: Layout[]): void {
    this.byTopic.clear();
    for (const { topic, items, index } of order) {
      const section = {
        items: new Set(items),
        index: index && new ItemIndex(layouts[index.layout], this.table, index.items),
      };
      if (topic === undefined) Object.assign(this.whole, section);
      else this.byTopic.set(topic, section);
    }
  }

  private enter(item: number): void {
    this.filed[item] = this.topicsOf(item);
    for (const section of this.sections(item)) {
      section.items.add(item);
      section.index?.put(item);
    }
  }

  private withdraw(item: number): void {
    if (!this.servable(item)) return;
    for (const section of this.sections(item)) if (section.items.delete(item)) section.index?.remove(item);
    for (const topic of this.filed[item]!) if (this.byTopic.get(topic)?.items.size === 0) this.byTopic.delete(topic);
    this.filed[item] = undefined;
  }

  private sections(item: number): Section[] {
    const sections = [this.whole];
    for (const topic of this.filed[item]!) {
      if (!this.byTopic.has(topic)) this.byTopic.set(topic, { items: new Set(), index: undefined });
      sections.push(this.byTopic.get(topic)!);
    }
    return sections;
  }
}
