import { randomLcg } from "d3-random";
import type { Random } from "../../maths/random.ts";

/** A stream of its own for each seed and purpose, so that drawing more for one purpose changes no other. */
export function seededRandom(seed: number, purpose: string): Random {
  let hash = seed;
  for (let i = 0; i < purpose.length; i++) {
    hash = Math.imul(hash ^ purpose.charCodeAt(i), 0x85ebca6b);
    hash ^= hash >>> 15;
  }
  return randomLcg(hash >>> 0);
}
