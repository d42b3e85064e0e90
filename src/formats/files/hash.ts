/** A 32-bit hash of text, continuing from `seed`. Each UTF-16 unit is multiplied and shifted in. */
export function hashText(text: string, seed: number): number {
  let hash = seed;
  for (let index = 0; index < text.length; index++) hash = hashNumber(text.charCodeAt(index), hash);
  return hashNumber(~text.length, hash);
}

export function hashNumber(value: number, seed: number): number {
  let hash = Math.imul(seed ^ value, 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}
