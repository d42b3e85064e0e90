import { randomUUID } from "node:crypto";
import { openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ByteTable, type ByteMap } from "../formats/files/byte-table.ts";

/** An entry is two words: the key's low 32 bits, and its high bits above the value. */
const BUCKET_WORDS = 64;

/**
 * A `ByteTable` that keeps its first keys in memory and the rest in a temporary file, so that a file of any length is
 * imported in flat memory. A key whose bucket is full goes on to a level with four times the buckets, and none ever moves.
 */
export class SpillingTable implements ByteMap {
  private readonly memory = new ByteTable();
  private readonly bucket = new Int32Array(BUCKET_WORDS);
  private held = 0;
  private file: number | undefined;

  constructor(
    private readonly mostHeld = 500_000,
    private readonly firstBuckets = 2 ** 17,
  ) {}

  update(key: number, change: (value: number, argument: number) => number, argument: number): number {
    if (this.held < this.mostHeld || this.memory.has(key)) {
      const value = this.memory.update(key, change, argument);
      if (value === 0) this.held++;
      return value;
    }
    const { bucket } = this;
    const file = (this.file ??= openNameless());
    const [low, high] = [key | 0, Math.floor(key / 2 ** 32)];
    for (let first = 0, buckets = this.firstBuckets; ; first += buckets, buckets *= 4) {
      const position = (first + (key % buckets)) * bucket.byteLength;
      readSync(file, bucket.fill(0), 0, bucket.byteLength, position);
      for (let word = 0; word < BUCKET_WORDS; word += 2) {
        if (bucket[word + 1] !== 0 && (bucket[word] !== low || bucket[word + 1] >>> 8 !== high)) continue;
        const value = bucket[word + 1] & 255;
        bucket.set([low, (high << 8) | change(value, argument)], word);
        writeSync(file, bucket, 4 * word, 8, position + 4 * word);
        return value;
      }
    }
  }
}

/** A file that goes when the process does, however that ends. */
export function openNameless(): number {
  const path = join(tmpdir(), `itemwise-${randomUUID()}`);
  const file = openSync(path, "wx+", 0o600);
  unlinkSync(path);
  return file;
}
