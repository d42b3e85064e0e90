/** A refit needs memory for each item, so the banks in one isolate take turns. */

/** Refits may run side by side up to this many items in all. No bank counts as over half, so none can keep the rest waiting. */
const ITEMS_AT_ONCE = 12_000;
/** A bank with fewer items needs so little that it never waits. */
const FEW_ITEMS = 1000;
/** A turn lapses this long after its latest step, as the bank's object may have been reset. */
const LAPSE_MS = 10_000;

const turns = new Map<string, { items: number; until: number }>();

export function mayRefit(items: number, now: number): boolean {
  let taken = 0;
  for (const [uid, turn] of turns) {
    if (turn.until < now) turns.delete(uid);
    else taken += turn.items;
  }
  return items < FEW_ITEMS || taken + counted(items) <= ITEMS_AT_ONCE;
}

/** Call it at each step of a bank's refit. */
export function keepTurn(uid: string, items: number, now: number): void {
  turns.set(uid, { items: counted(items), until: now + LAPSE_MS });
}

export function endTurn(uid: string): void {
  turns.delete(uid);
}

function counted(items: number): number {
  return items < FEW_ITEMS ? 0 : Math.min(items, ITEMS_AT_ONCE / 2);
}
