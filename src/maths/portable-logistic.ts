const LIMIT = 40;
const STEPS = 32;

/** eʳ by its Taylor series, for |r| ≤ 1/32. */
function nearZero(r: number): number {
  const r2 = r * r;
  return 1 + r + r2 * (1 / 2 + r * (1 / 6)) + r2 * r2 * (1 / 24 + r * (1 / 120) + r2 * (1 / 720 + r * (1 / 5040)));
}

/** e^(LIMIT − k/STEPS) at k. */
const POWERS = new Float64Array(2 * LIMIT * STEPS + 1).fill(1);
for (let k = 1, middle = LIMIT * STEPS; k <= middle; k++) {
  POWERS[middle - k] = POWERS[middle - k + 1] * nearZero(1 / STEPS);
  POWERS[middle + k] = 1 / POWERS[middle - k];
}

/**
 * σ(x) to twelve digits, in the same bits on every JavaScript engine. Math.exp differs between them in the last place,
 * and a fold must give one result in a Worker and in a stream processor.
 */
export function portableLogistic(x: number): number {
  const within = Math.max(-LIMIT, Math.min(LIMIT, x));
  const k = ((within + LIMIT) * STEPS + 0.5) | 0;
  return 1 / (1 + POWERS[k] * nearZero(k * (1 / STEPS) - LIMIT - within));
}
