import { MEMORY_WIDTH } from "../calibration/learner.ts";
import { concatenate } from "../maths/vectors.ts";
import { hash53 } from "../records/hash.ts";
import { scoreOf } from "../records/outcome.ts";
import type { LogRecord } from "./log.ts";

/** What identifies a response among one learner's. A key is 0 where the response has no such field. */
export interface Identity {
  item: number;
  idKey: number;
  atKey: number;
  /** A hash of the outcome, to tell a retry from a conflict. */
  outcome: number;
  /** Set where an import says that this is the nth response to the item at this very time. */
  nth?: number;
}

export type Match = "none" | "duplicate" | "conflict" | "void";
type Keys = Pick<Identity, "item" | "idKey" | "atKey">;

/** The outcome of a response that is void. */
export const VOID = -1;
/** The item of an entry that has been removed, until its bucket is next written. */
const REMOVED = -1;

/** `at` is epoch ms, or NaN. */
export function keysOf(id: string | undefined, at: number, item: number): Keys {
  return {
    item,
    idKey: id === undefined ? 0 : hash53(id, 2 * item) || 1,
    atKey: Number.isNaN(at) ? 0 : hash53(String(at), 2 * item + 1) || 1,
  };
}

export function outcomeKey(response: LogRecord): number {
  const score = response.graded_by_key && response.answer !== undefined ? undefined : scoreOf(response);
  // Scores run from 0 to 1, so a hash of 2 or more cannot be taken for one.
  return score ?? Math.max(2, hash53(response.answer!));
}

export function identify(response: LogRecord, item: number, at: number): Identity {
  const { idKey, atKey } = keysOf(response.id, at, item);
  return { item, idKey, atKey, outcome: outcomeKey(response), nth: repeatNumber(response) };
}

/** The n of an id `#n@at` that an import gave (see `numberRepeats`). Such a response is already stored if n are stored at that time. */
function repeatNumber({ id, at }: Pick<LogRecord, "id" | "at">): number | undefined {
  const n = at === undefined ? undefined : /^#(\d+)@/.exec(id ?? "")?.[1];
  return n === undefined ? undefined : Number(n);
}

/** Where a host keeps one learner's buckets. */
export interface BucketStore {
  read(bucket: number): Float64Array;
  /** The first `kept` numbers are as they were. */
  write(bucket: number, entries: Float64Array, kept: number): void;
  /** Deletes one bucket, or all. */
  delete(bucket?: number): void;
  /** Told how many more bytes are held in memory. */
  grew(bytes: number): void;
}

const [ITEM, ID_KEY, AT_KEY, OUTCOME, SEQUENCE, MEMORY] = [0, 1, 2, 3, 4, 5];
const WIDTH = MEMORY + MEMORY_WIDTH;
export { WIDTH as HISTORY_WIDTH };
const TAIL_ENTRIES = 16;
const BUCKET_ENTRIES = 64;

/**
 * One learner's responses, as far as finding duplicates and remembering items need them. The newest ride in the
 * learner's own row, the tail; the rest lie in buckets by item, which double in number as they fill. So a response
 * reads one small bucket however long the history, and writes well under one row, where an index would write one.
 */
export class History {
  count = 0;
  /** How many of them are void. */
  voided = 0;
  buckets = 0;
  tail: number[] = [];
  loadedBytes = 0;
  private readonly loaded = new Map<number, Float64Array>();
  private changed: Set<number> | undefined;

  /** Without a store, the buckets are only in memory. */
  constructor(private readonly store?: BucketStore) {}

  /** A response with an id matches by it, and one without by its time. */
  match({ item, idKey, atKey, outcome, nth = Infinity }: Identity): Match {
    const [field, key] = idKey ? [ID_KEY, idKey] : [AT_KEY, atKey];
    let match: Match = "none";
    for (const entries of [this.tail, this.bucketOf(item)]) {
      for (let offset = 0; offset < entries.length; offset += WIDTH) {
        if (entries[offset + ITEM] !== item) continue;
        if (entries[offset + AT_KEY] === atKey && --nth === 0) return "duplicate";
        if (entries[offset + field] !== key) continue;
        if (entries[offset + OUTCOME] === outcome) return "duplicate";
        if (match !== "void") match = entries[offset + OUTCOME] === VOID ? "void" : "conflict";
      }
    }
    return match;
  }

  /** Where the response with this id, or else the first at this time, was logged. */
  originOf({ item, idKey, atKey }: Keys): number | undefined {
    const [field, key] = idKey ? [ID_KEY, idKey] : [AT_KEY, atKey];
    for (const entries of [this.bucketOf(item), this.tail])
      for (let offset = 0; offset < entries.length; offset += WIDTH)
        if (entries[offset + ITEM] === item && entries[offset + field] === key) return entries[offset + SEQUENCE];
    return undefined;
  }

  /** Where the responses to one item, or to any, were logged, in rising order. */
  origins(item?: number): number[] {
    const entries = this.all();
    const origins: number[] = [];
    for (let offset = 0; offset < entries.length; offset += WIDTH)
      if (item === undefined || entries[offset + ITEM] === item) origins.push(entries[offset + SEQUENCE]);
    return origins.sort((a, b) => a - b);
  }

  /** Every entry, in the order that they came, however the buckets lie. */
  inOrder(): Float64Array {
    const entries = this.all();
    const offsets = Array.from({ length: entries.length / WIDTH }, (_, row) => row * WIDTH);
    offsets.sort((one, other) => entries[one + SEQUENCE] - entries[other + SEQUENCE]);
    return entries.map((_, index) => entries[offsets[Math.floor(index / WIDTH)] + (index % WIDTH)]);
  }

  setOutcome(item: number, origin: number, outcome: number): void {
    this.set(item, origin, OUTCOME, outcome);
  }

  remove(item: number, origin: number): void {
    this.set(item, origin, ITEM, REMOVED);
    this.count--;
  }

  has(item: number): boolean {
    const memory = new Float64Array(MEMORY_WIDTH);
    return copyMemory(this.tail, item, memory) || copyMemory(this.bucketOf(item), item, memory);
  }

  /** A copy of the learner's latest memory of an item. */
  memory(item: number): Float64Array {
    const memory = new Float64Array(MEMORY_WIDTH);
    if (!copyMemory(this.tail, item, memory)) copyMemory(this.bucketOf(item), item, memory);
    return memory;
  }

  add({ item, idKey, atKey, outcome }: Identity, sequence: number, memory: Float64Array): void {
    this.tail.push(item, idKey, atKey, outcome, sequence);
    for (let index = 0; index < MEMORY_WIDTH; index++) this.tail.push(memory[index]);
    this.count++;
  }

  /** Writes the buckets that have changed, and moves a full tail into the buckets. */
  spill(): void {
    if (this.changed) this.rewrite(this.changed);
    if (this.tail.length < TAIL_ENTRIES * WIDTH) return;
    let moving: ArrayLike<number> = this.tail;
    if (this.count > this.buckets * BUCKET_ENTRIES) {
      moving = this.all();
      this.drop();
      this.loadedBytes = 0;
      this.buckets = 2 ** Math.max(0, Math.ceil(Math.log2(this.count / BUCKET_ENTRIES)));
      for (let bucket = 0; bucket < this.buckets; bucket++) this.loaded.set(bucket, NONE);
    }
    const additions = new Map<number, number[]>();
    for (let offset = 0; offset < moving.length; offset += WIDTH) {
      const bucket = this.bucketNumber(moving[offset + ITEM]);
      const added = additions.get(bucket) ?? additions.set(bucket, []).get(bucket)!;
      for (let field = 0; field < WIDTH; field++) added.push(moving[offset + field]);
    }
    for (const [bucket, added] of additions) this.extend(bucket, added);
    this.tail = [];
  }

  /** Deletes the history, and gives its responses' places in the log and their keys. */
  erase(): { sequence: number[]; keys: number[] } {
    const entries = this.all();
    this.drop();
    const column = (field: number): number[] =>
      Array.from({ length: entries.length / WIDTH }, (_, row) => entries[row * WIDTH + field]);
    return {
      sequence: column(SEQUENCE).sort((a, b) => a - b),
      keys: [...column(ID_KEY), ...column(AT_KEY)].filter(Boolean),
    };
  }

  private set(item: number, origin: number, field: number, value: number): void {
    this.changed ??= new Set();
    for (const entries of [this.tail, this.bucketOf(item)]) {
      for (let offset = 0; offset < entries.length; offset += WIDTH) {
        if (entries[offset + SEQUENCE] !== origin) continue;
        entries[offset + field] = value;
        if (entries !== this.tail) this.changed.add(this.bucketNumber(item));
        return;
      }
    }
  }

  private rewrite(buckets: Set<number>): void {
    this.tail = withoutRemoved(this.tail);
    for (const bucket of buckets) {
      const entries = this.bucket(bucket);
      this.store?.delete(bucket);
      this.loaded.set(bucket, NONE);
      this.loadedBytes -= entries.byteLength;
      this.extend(bucket, withoutRemoved(entries));
    }
    this.changed = undefined;
  }

  private extend(bucket: number, added: number[]): void {
    const old = this.bucket(bucket);
    const entries = concatenate([old, added]);
    this.loaded.set(bucket, entries);
    this.weigh(8 * added.length);
    this.store?.write(bucket, entries, old.length);
  }

  private weigh(bytes: number): void {
    this.loadedBytes += bytes;
    this.store?.grew(bytes);
  }

  private all(): Float64Array {
    const buckets = Array.from({ length: this.buckets }, (_, bucket) => this.bucket(bucket));
    const entries = concatenate([...buckets, this.tail]);
    return this.changed ? Float64Array.from(withoutRemoved(entries)) : entries;
  }

  private drop(): void {
    if (this.buckets > 0) this.store?.delete();
  }

  private bucketNumber(item: number): number {
    return (Math.imul(item, 0x9e3779b1) >>> 16) & (this.buckets - 1);
  }

  private bucketOf(item: number): Float64Array {
    return this.buckets === 0 ? NONE : this.bucket(this.bucketNumber(item));
  }

  private bucket(bucket: number): Float64Array {
    let entries = this.loaded.get(bucket);
    if (!entries) {
      entries = this.store!.read(bucket);
      this.loaded.set(bucket, entries);
      this.weigh(entries.byteLength);
    }
    return entries;
  }
}

const NONE = new Float64Array(0);

function withoutRemoved(entries: Float64Array | number[]): number[] {
  return Array.from(entries).filter((_, index) => entries[index - (index % WIDTH) + ITEM] !== REMOVED);
}

function copyMemory(entries: ArrayLike<number>, item: number, memory: Float64Array): boolean {
  for (let offset = entries.length - WIDTH; offset >= 0; offset -= WIDTH) {
    if (entries[offset + ITEM] !== item || entries[offset + OUTCOME] === VOID) continue;
    for (let index = 0; index < MEMORY_WIDTH; index++) memory[index] = entries[offset + MEMORY + index];
    return true;
  }
  return false;
}
