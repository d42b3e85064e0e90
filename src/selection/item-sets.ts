const NO_STEP = Number.MAX_VALUE;

interface ItemSet {
  /** Each item's step. */
  steps: Map<number, number>;
  ordered?: readonly number[];
}

/** Which items are served together, and in what order: by step, and then in the order that the bank met them. */
export class ItemSets {
  private readonly byName = new Map<string, ItemSet>();
  private readonly byItem = new Map<number, ItemSet>();

  get any(): boolean {
    return this.byItem.size > 0;
  }

  place(item: number, name: string | undefined, step = NO_STEP): void {
    const before = this.byItem.get(item);
    if (before) {
      before.steps.delete(item);
      before.ordered = undefined;
      this.byItem.delete(item);
    }
    if (name === undefined) return;
    const set: ItemSet = this.byName.get(name) ?? { steps: new Map() };
    set.steps.set(item, step);
    set.ordered = undefined;
    this.byName.set(name, set);
    this.byItem.set(item, set);
  }

  /** The items of this item's set, in order, or undefined if it has none. All of them give the same array. */
  of(item: number): readonly number[] | undefined {
    const set = this.byItem.get(item);
    if (!set) return undefined;
    const { steps } = set;
    return (set.ordered ??= [...steps.keys()].sort((one, other) => steps.get(one)! - steps.get(other)! || one - other));
  }
}
