import { randomBeta } from "d3-random";
import type { Random } from "../../maths/random.ts";

/** Draws a chance of reward from Beta(1 + successes, 1 + failures). The counts may be fractional. */
export type ArmSampler = (successes: number, failures: number) => number;

export function armSampler(random: Random): ArmSampler {
  const beta = randomBeta.source(random);
  return (successes, failures) => beta(1 + successes, 1 + failures)();
}

/** One step of Beta-Bernoulli Thompson sampling: the arm with the highest draw. */
export function thompsonArm(successes: ArrayLike<number>, failures: ArrayLike<number>, sample: ArmSampler): number {
  let best = -1;
  let highest = -1;
  for (let arm = 0; arm < successes.length; arm++) {
    const draw = sample(successes[arm], failures[arm]);
    if (draw > highest) {
      highest = draw;
      best = arm;
    }
  }
  return best;
}
