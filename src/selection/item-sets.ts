const NO_STEP = Number.MAX_VALUE;

/** Which items are served together, and in what order: by step, and then in the order that the bank met them. */
export class ItemSets {
  private readonly places = new Map<number, { set: string; step: number }>();
  private readonly members = new Map<string, Set<number>>();
  private readonly ordered = new Map<string, readonly number[]>();

  get any(): boolean {
    return this.places.size > 0;
  }

  place(item: number, set: string | undefined, step = NO_STEP): void {
    const before = this.places.get(item)?.set;
    if (before !== undefined) {
      this.members.get(before)!.delete(item);
      this.ordered.delete(before);
      this.places.delete(item);
    }
    if (set === undefined) return;
    this.places.set(item, { set, step });
    this.members.set(set, (this.members.get(set) ?? new Set<number>()).add(item));
    this.ordered.delete(set);
  }

  /** The items of this item's set, in order, or undefined if it has none. All of them give the same array. */
  of(item: number): readonly number[] | undefined {
    const set = this.places.get(item)?.set;
    if (set === undefined) return undefined;
    if (!this.ordered.has(set)) {
      const step = (member: number): number => this.places.get(member)!.step;
      const inOrder = [...this.members.get(set)!].sort((one, other) => step(one) - step(other) || one - other);
      this.ordered.set(set, inOrder);
    }
    return this.ordered.get(set);
  }
}
