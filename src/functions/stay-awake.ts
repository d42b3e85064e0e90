import { Cache } from "./cache.ts";

/** Longer than most learners spend on an item. */
const AWAKE_MS = 300_000;
/** Less than the ten seconds after which an idle object hibernates. */
const TICK_MS = 5000;
/** An isolate keeps awake the banks that were used last, up to this many items in all. */
const MOST_ITEMS = 120_000;
/** Any bank counts as this many, for its objects' own memory and open files. */
const LEAST_ITEMS = 5000;

/** By uid, with the least recently used first. */
const inUse = new Map<string, { until: number; items: number }>();

function use(uid: string, items: number): void {
  const until = Date.now() + AWAKE_MS;
  if (until - (inUse.get(uid)?.until ?? 0) < TICK_MS) return;
  inUse.delete(uid);
  inUse.set(uid, { until, items });
  let weight = 0;
  for (const [each, bank] of [...inUse].reverse()) {
    weight += Math.max(bank.items, LEAST_ITEMS);
    if (each !== uid && (weight > MOST_ITEMS || bank.until < Date.now())) inUse.delete(each);
  }
  Cache.leaveRoomFor(inUse.values().reduce((sum, bank) => sum + bank.items, 0));
}

/** Makes the function that an object calls whenever its bank is used. A pending timer is what keeps it from hibernating. */
export function stayAwake(uid: string): (items: number) => void {
  let ticking = false;
  const tick = (): void => {
    ticking = Date.now() < (inUse.get(uid)?.until ?? 0);
    if (ticking) setTimeout(tick, TICK_MS);
  };
  return (items) => {
    use(uid, items);
    if (!ticking) tick();
  };
}

export function letSleep(uid: string): void {
  inUse.delete(uid);
}
