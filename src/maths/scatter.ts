const GOLDEN_RATIO = 0.618033988749895;

/** A fraction for each whole number, such that any run of numbers lies evenly over 0 to 1. */
export function scatter(number: number): number {
  return (number * GOLDEN_RATIO) % 1;
}
