import { isNew } from "./new-items.ts";
import type { Pool } from "./pool.ts";
import type { Allowed } from "./item-index.ts";

/** What a test takes at one pick: a lone item, or what it can still use of a set, in order. */
export interface Block {
  items: readonly number[];
  /** Whether most of the items are new. */
  isNew: boolean;
}

/** The blocks that are open to one test, each worked out when it is first asked for. */
export class Blocks {
  private readonly ofSets = new Map<readonly number[], Block & { members: ReadonlySet<number> }>();

  constructor(
    private readonly pool: Pool,
    private readonly seen: ReadonlySet<number>,
    /** Whether an item may join the test. */
    private readonly usable: Allowed,
    /** Whether the request's filters let through an item that came along with its set. */
    private readonly admitted: Allowed,
    /** How many new items may come along with a measured set. */
    private readonly newRoom: number,
  ) {}

  /** The block that holds this item, or undefined if the test cannot use it. */
  of(item: number): Block | undefined {
    const set = this.pool.sets.of(item);
    if (!set) return this.usable(item) ? { items: [item], isNew: isNew(this.pool.table, item) } : undefined;
    if (!this.ofSets.has(set)) {
      const block = this.fromSet(set);
      this.ofSets.set(set, { ...block, members: new Set(block.items) });
    }
    const block = this.ofSets.get(set)!;
    return block.members.has(item) ? block : undefined;
  }

  private fromSet(set: readonly number[]): Block {
    const { pool } = this;
    // A group that the whole set shares keeps other items away from it. Any other keeps its items apart.
    const shared = set.every((item) => pool.group(item) === pool.group(set[0]));
    const groups = new Set<number>();
    const items = set.slice(set.findLastIndex((item) => this.seen.has(item)) + 1).filter((item) => {
      const group = pool.group(item);
      if (!this.usable(item) || !this.admitted(item) || groups.has(group)) return false;
      if (group >= 0 && !shared) groups.add(group);
      return true;
    });
    if (2 * items.filter((item) => isNew(pool.table, item)).length > items.length) return { items, isNew: true };
    let room = this.newRoom;
    return { items: items.filter((item) => !isNew(pool.table, item) || room-- >= 1), isNew: false };
  }
}
