/** The waits between a delivery's attempts, in seconds. They add up to 76 hours. */
const WAITS = [1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600, 7200, 14_400, 28_800, 43_200, 86_400, 86_400];

/** How long to wait after this many failed attempts, with `draw` from 0 to 1. Null when it is time to give up. */
export function waitAfter(failures: number, retryAfterMs: number, draw: number): number | null {
  if (failures > WAITS.length) return null;
  return Math.round(Math.max(1000 * WAITS[failures - 1] * (1 + draw / 10), retryAfterMs));
}
