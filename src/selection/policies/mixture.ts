import { clamp } from "../../maths/clamp.ts";
import type { Random } from "../../maths/random.ts";

/** A possible pick: its chance of success, and how good a pick it is. */
export interface Option {
  p: number;
  worth: number;
}

/** The most worth that is given up to move the expected success by one. Past that, the target is out of reach. */
const PRICE = 120;

/** Draws from the mixture of two options that is worth most, of those with expected success within `slack` of target. */
export function mixToTarget<T extends Option>(options: readonly T[], target: number, slack: number, random: Random): T {
  let one = options.reduce((best, option) => (option.worth > best.worth ? option : best));
  const goal = clamp(one.p, target - slack, target + slack);
  // Walk along the upper hull of (p, worth), from its peak toward the goal.
  while (one.p !== goal) {
    const direction = Math.sign(goal - one.p);
    let next: T | undefined;
    let leastLoss = PRICE;
    for (const other of options) {
      const progress = (other.p - one.p) * direction;
      if (!(progress > 0 && one.worth - other.worth < leastLoss * progress)) continue;
      leastLoss = (one.worth - other.worth) / progress;
      next = other;
    }
    if (next === undefined) break;
    const share = (goal - one.p) / (next.p - one.p);
    if (share <= 1) return random() < share ? next : one;
    one = next;
  }
  return one;
}
