/**
 * A bank's items are dealt into lanes by their numbers. A lane's states, with one high-water mark for each shard, are
 * complete in themselves, so lanes can be folded apart and handed over whole. Marks are stored by lane: this cannot change.
 */
export const LANES = 8;

export function laneOf(item: number): number {
  return item % LANES;
}

/** An item's place in its lane. */
export function slotOf(item: number): number {
  return (item / LANES) | 0;
}

/** Whether the evidence up to `marks` holds all the evidence up to `others`. */
export function covers(marks: readonly number[], others: readonly number[]): boolean {
  return others.every((mark, shard) => mark <= (marks[shard] ?? 0));
}
