import { MEMORY_WIDTH } from "../../calibration/learner.ts";
import { concatenate } from "../../maths/concatenate.ts";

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

export type Match = "none" | "duplicate" | "conflict";

const [ITEM, ID_KEY, AT_KEY, OUTCOME, SEQUENCE, MEMORY] = [0, 1, 2, 3, 4, 5];
const WIDTH = MEMORY + MEMORY_WIDTH;
const TAIL_ENTRIES = 16;
const BUCKET_ENTRIES = 64;
const PART_LENGTH = 256 * WIDTH;

/**
 * One learner's responses, as far as finding duplicates and remembering items need them. The newest ride in the
 * learner's own row, the tail; the rest lie in buckets by item, which double in number as they fill. So a response
 * reads one small bucket however long the history, and writes well under one row, where an index would write one.
 */
export class History {
  count = 0;
  buckets = 0;
  tail: number[] = [];
  loadedBytes = 0;
  private readonly loaded = new Map<number, Float64Array>();

  constructor(
    private readonly sql: SqlStorage,
    private readonly serial: number,
    /** Told the size of each bucket that is taken into memory. */
    private readonly onLoad: (bytes: number) => void,
  ) {}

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
        match = "conflict";
      }
    }
    return match;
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

  /** Moves a full tail into the buckets. */
  spill(): void {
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
      Array.from({ length: this.count }, (_, row) => entries[row * WIDTH + field]);
    return {
      sequence: column(SEQUENCE).sort((a, b) => a - b),
      keys: [...column(ID_KEY), ...column(AT_KEY)].filter(Boolean),
    };
  }

  private extend(bucket: number, added: number[]): void {
    const old = this.bucket(bucket);
    const entries = concatenate([old, added]);
    this.loaded.set(bucket, entries);
    this.weigh(8 * added.length);
    for (let part = Math.floor(old.length / PART_LENGTH); part * PART_LENGTH < entries.length; part++) {
      const slice = entries.subarray(part * PART_LENGTH, (part + 1) * PART_LENGTH);
      this.sql.exec("INSERT OR REPLACE INTO history VALUES (?, ?, ?, ?)", this.serial, bucket, part, slice);
    }
  }

  private weigh(bytes: number): void {
    this.loadedBytes += bytes;
    this.onLoad(bytes);
  }

  private all(): Float64Array {
    const buckets = Array.from({ length: this.buckets }, (_, bucket) => this.bucket(bucket));
    return concatenate([...buckets, this.tail]);
  }

  private drop(): void {
    if (this.buckets > 0) this.sql.exec("DELETE FROM history WHERE serial = ?", this.serial);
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
      const query = "SELECT entries FROM history WHERE serial = ? AND bucket = ? ORDER BY part";
      const parts = this.sql.exec<{ entries: ArrayBuffer }>(query, this.serial, bucket).toArray();
      entries = concatenate(parts.map((part) => new Float64Array(part.entries)));
      this.loaded.set(bucket, entries);
      this.weigh(entries.byteLength);
    }
    return entries;
  }
}

const NONE = new Float64Array(0);

function copyMemory(entries: ArrayLike<number>, item: number, memory: Float64Array): boolean {
  for (let offset = entries.length - WIDTH; offset >= 0; offset -= WIDTH) {
    if (entries[offset + ITEM] !== item) continue;
    for (let index = 0; index < MEMORY_WIDTH; index++) memory[index] = entries[offset + MEMORY + index];
    return true;
  }
  return false;
}
