import type { Random } from "../random.ts";

/** A copy in random order (Fisher–Yates). */
export function shuffled<T>(values: Iterable<T>, random: Random): T[] {
  const result = [...values];
  for (let at = result.length - 1; at > 0; at--) {
    const other = Math.floor(random() * (at + 1));
    [result[at], result[other]] = [result[other], result[at]];
  }
  return result;
}
