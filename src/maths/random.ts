/** A source of uniform numbers in [0, 1). Seed one with d3-random's `randomLcg`. */
export type Random = () => number;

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

const GOLDEN_RATIO = 0.618033988749895;

/** A fraction for each whole number, such that any run of numbers lies evenly over 0 to 1. */
export function scatter(number: number): number {
  return (number * GOLDEN_RATIO) % 1;
}
