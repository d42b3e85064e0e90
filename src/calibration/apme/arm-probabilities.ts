import { sum } from "../../maths/statistics.ts";

/**
 * How ψ becomes an arm's chance of reward. The paper describes two steps: "min-max" maps ψ onto 0 to 1, and "share"
 * divides by the sum (its equation for pᵢ). "min-max-share" applies both, in that order.
 */
export type Scaling = "share" | "min-max" | "min-max-share";

/** Each arm's chance of reward, from its ψ. Arms that do not differ get equal chances. */
export function armProbabilities(psis: readonly number[], scaling: Scaling = "share"): number[] {
  const values = scaling === "share" ? psis : minMax(psis);
  if (scaling === "min-max") return [...values];
  const total = sum(values);
  return values.map((value) => (total > 0 ? value / total : 1 / values.length));
}

function minMax(values: readonly number[]): number[] {
  const low = values.reduce((least, value) => Math.min(least, value), Infinity);
  const high = values.reduce((most, value) => Math.max(most, value), -Infinity);
  return values.map((value) => (high > low ? (value - low) / (high - low) : 0.5));
}
