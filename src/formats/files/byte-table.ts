const PART_BITS = 12;
const FULL = 0.9;
const GROWTH = 1.25;

interface Part {
  /** 32 bits of each key's hash. */
  hashes: Int32Array;
  /** 8 more bits of it, above the value. 0 is an empty slot. */
  slots: Uint16Array;
  size: number;
}

function newPart(capacity: number): Part {
  const buffer = new ArrayBuffer(6 * capacity);
  return { hashes: new Int32Array(buffer, 0, capacity), slots: new Uint16Array(buffer, 4 * capacity), size: 0 };
}

/** The slot that holds this key, or the empty one where it belongs. */
function slotOf({ hashes, slots }: Part, hash: number, tag: number): number {
  let slot = Math.floor(((hash >>> 0) / 2 ** 32) * slots.length);
  while (slots[slot] !== 0 && (hashes[slot] !== hash || slots[slot] >>> 8 !== tag))
    slot = slot + 1 === slots.length ? 0 : slot + 1;
  return slot;
}

function grown(old: Part): Part {
  const part = newPart(Math.ceil(old.slots.length * GROWTH) + 8);
  for (let from = 0; from < old.slots.length; from++) {
    if (old.slots[from] === 0) continue;
    const to = slotOf(part, old.hashes[from], old.slots[from] >>> 8);
    part.hashes[to] = old.hashes[from];
    part.slots[to] = old.slots[from];
  }
  part.size = old.size;
  return part;
}

export type ByteMap = Pick<ByteTable, "update">;

const partOf = (key: number): number => Math.floor(key / 2 ** 32) & ((1 << PART_BITS) - 1);
const tagOf = (key: number): number => (Math.floor(key / 2 ** 32) >>> PART_BITS) & 255;

/**
 * A map from 52 bits of a hash to a byte, in about 7.5 bytes an entry. Twelve of the bits choose a part and so need no
 * storing, and the parts grow one at a time, so that growing never needs a second copy of the whole.
 */
export class ByteTable {
  private readonly parts = Array.from<Part>({ length: 1 << PART_BITS }).fill(newPart(0));

  has(key: number): boolean {
    const part = this.parts[partOf(key)];
    return part.size > 0 && part.slots[slotOf(part, key | 0, tagOf(key))] !== 0;
  }

  /** Replaces the key's value, which starts at 0, by `change(value, argument)` (1 to 255). Returns the old value. */
  update(key: number, change: (value: number, argument: number) => number, argument: number): number {
    const low = key | 0;
    const index = partOf(key);
    const tag = tagOf(key);
    if (this.parts[index].size >= this.parts[index].slots.length * FULL - 1)
      this.parts[index] = grown(this.parts[index]);
    const part = this.parts[index];
    const slot = slotOf(part, low, tag);
    const value = part.slots[slot] & 255;
    if (value === 0) part.size++;
    part.hashes[slot] = low;
    part.slots[slot] = (tag << 8) | change(value, argument);
    return value;
  }
}
