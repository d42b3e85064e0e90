import { clamp } from "../maths/clamp.ts";

const MB = 1e6;
/** An isolate has 128 MB. The items of its banks come first out of this part, and all its caches share what is left. */
const SHARED_BYTES = 88 * MB;
/** In a bank, its shards' catalogue and a refit together, as the `isolate` benchmark measures it. */
const ITEM_BYTES = 1500;
const [LEAST_BYTES, MOST_BYTES] = [8 * MB, 72 * MB];
/** What a small entry takes, with its key. */
const ENTRY_BYTES = 200;

const caches = new Set<WeakRef<Cache<unknown, unknown>>>();
let [youngBytes, budget] = [0, MOST_BYTES];

/**
 * A cache in two generations, which approximates least recently used. Every cache in the isolate draws on one budget,
 * and nothing leaves any of them except in `makeRoom`, so what is put in can be relied on until the next pause.
 */
export class Cache<Key, Value> {
  private young = new Map<Key, Value>();
  private old = new Map<Key, Value>();

  constructor(private readonly weigh: (value: Value, key: Key) => number = () => 0) {
    caches.add(new WeakRef(this as Cache<unknown, unknown>));
    youngBytes += ENTRY_BYTES;
  }

  /** Once the young generations have taken in half of the budget, drops the old ones. Never call it in a transaction. */
  static makeRoom(): void {
    if (2 * youngBytes <= budget) return;
    youngBytes = 0;
    for (const reference of caches) {
      const cache = reference.deref();
      if (cache) [cache.old, cache.young] = [cache.young, new Map()];
      else caches.delete(reference);
    }
  }

  /** Sets the budget, given how many items the isolate holds. */
  static leaveRoomFor(items: number): void {
    budget = clamp(SHARED_BYTES - ITEM_BYTES * items, LEAST_BYTES, MOST_BYTES);
  }

  /** Counts the bytes by which a value has grown since it was put in. */
  static grew(this: void, bytes: number): void {
    youngBytes += bytes;
  }

  get(key: Key): Value | undefined {
    const young = this.young.get(key);
    if (young !== undefined) return young;
    const old = this.old.get(key);
    return old === undefined ? undefined : this.set(key, old);
  }

  set(key: Key, value: Value): Value {
    const { size } = this.young;
    if (this.young.set(key, value).size > size) youngBytes += ENTRY_BYTES + this.weigh(value, key);
    this.old.delete(key);
    return value;
  }

  delete(key: Key): void {
    this.young.delete(key);
    this.old.delete(key);
  }
}

/** About what a parsed JSON value takes in memory. */
export function jsonBytes(value: unknown): number {
  return 2 * JSON.stringify(value).length;
}
