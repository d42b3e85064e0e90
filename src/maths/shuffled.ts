import type { Random } from "./random.ts";

/** Puts the values in random order, in place (Fisher–Yates). */
export function shuffle<T>(values: T[], random: Random): T[] {
  for (let at = values.length - 1; at > 0; at--) {
    const other = Math.floor(random() * (at + 1));
    [values[at], values[other]] = [values[other], values[at]];
  }
  return values;
}

/** A copy in random order. */
export function shuffled<T>(values: Iterable<T>, random: Random): T[] {
  return shuffle([...values], random);
}
