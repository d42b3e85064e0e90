/**
 * A 53-bit hash of a text, exact in a double: two multiplicative lanes, each finished by MurmurHash3's mixer.
 * Learners' shards and duplicate keys are stored by it, so it can never change.
 */
export function hash53(text: string, seed = 0): number {
  let low = (seed % 2 ** 32) ^ 0x811c9dc5;
  let high = Math.floor(seed / 2 ** 32) ^ 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high + low, 0x85ebca77);
    high ^= high >>> 13;
  }
  return (mix(high ^ text.length) >>> 11) * 2 ** 32 + (mix(low + high) >>> 0);
}

function mix(lane: number): number {
  lane = Math.imul(lane ^ (lane >>> 16), 0x85ebca6b);
  lane = Math.imul(lane ^ (lane >>> 13), 0xc2b2ae35);
  return lane ^ (lane >>> 16);
}
