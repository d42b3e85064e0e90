/**
 * A bank's items are dealt into lanes by their numbers. A lane's states, with one watermark for each shard, are
 * complete in themselves, so lanes can be folded apart and handed over whole. Watermarks are stored by lane: this cannot change.
 */
export const LANES = 8;

export function laneOf(item: number): number {
  return item % LANES;
}

/** An item's place in its lane. */
export function slotOf(item: number): number {
  return (item / LANES) | 0;
}

/** Whether the evidence up to `watermarks` holds all the evidence up to `others`. */
export function covers(watermarks: readonly number[], others: readonly number[]): boolean {
  return others.every((watermark, shard) => watermark <= (watermarks[shard] ?? 0));
}
