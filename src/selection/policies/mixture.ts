import { clamp } from "../../maths/clamp.ts";
import type { Random } from "../../maths/random.ts";
import { TARGET_PRICE } from "../tuning.ts";

/** A possible pick: its chance of success, and how good a pick it is. */
export interface Option {
  p: number;
  utility: number;
}

/** Draws from the mixture of two options with the highest utility, of those with expected success within `slack` of target. */
export function mixToTarget<T extends Option>(options: readonly T[], target: number, slack: number, random: Random): T {
  let one = options.reduce((best, option) => (option.utility > best.utility ? option : best));
  const goal = clamp(one.p, target - slack, target + slack);
  // Walk along the upper hull of (p, utility), from its peak toward the goal.
  while (one.p !== goal) {
    const direction = Math.sign(goal - one.p);
    let next: T | undefined;
    let leastLoss = TARGET_PRICE;
    for (const other of options) {
      const progress = (other.p - one.p) * direction;
      if (!(progress > 0 && one.utility - other.utility < leastLoss * progress)) continue;
      leastLoss = (one.utility - other.utility) / progress;
      next = other;
    }
    if (next === undefined) break;
    const share = (goal - one.p) / (next.p - one.p);
    if (share <= 1) return random() < share ? next : one;
    one = next;
  }
  return one;
}
