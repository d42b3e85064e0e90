import { mean, sd, sum } from "../../maths/statistics.ts";
import type { Random } from "../../maths/random.ts";
import { randomBeta } from "d3-random";

interface Agreement {
  /** NaN where the arms' chances do not differ. */
  r2: number;
  rmse: number;
}

/** Means over the runs. */
export interface BanditStudy extends Agreement {
  /** Each arm's chance of reward as learned: its rewards over its pulls, in all runs together. */
  learned: number[];
  pulls: number[];
  /** How well one run's posterior means agree with the chances. */
  oneRun: Agreement;
  course: { step: number; averageReward: number; pulls: number[] }[];
}

const COURSE_POINTS = 100;

/** R² = 1 − Σ(y − ŷ)²/Σ(y − ȳ)², and RMSE = √(Σ(y − ŷ)²/n). */
function agreement(actual: number[], learned: number[]): Agreement {
  const error = mean(actual.map((value, arm) => (value - learned[arm]) ** 2));
  const variance = sd(actual) ** 2;
  return { r2: variance > 1e-20 ? 1 - error / variance : NaN, rmse: Math.sqrt(error) };
}

/** Runs Beta-Bernoulli Thompson sampling `runs` times, each from flat priors, on arms with these chances of reward. */
export function studyBandit(
  chances: number[],
  { steps, runs }: { steps: number; runs: number },
  random: Random,
  onRun?: (done: number) => void,
): BanditStudy {
  const sample = armSampler(random);
  const points = Math.min(steps, COURSE_POINTS);
  const course = Array.from({ length: points }, (_, point) => ({
    step: Math.round((steps * (point + 1)) / points),
    averageReward: 0,
    pulls: chances.map(() => 0),
  }));
  const rewards = chances.map(() => 0);
  const oneRun = { r2: 0, rmse: 0 };
  for (let run = 0; run < runs; run++) {
    const successes = new Float64Array(chances.length);
    const failures = new Float64Array(chances.length);
    let step = 0;
    for (const point of course) {
      for (; step < point.step; step++) {
        const arm = thompsonArm(successes, failures, sample);
        (random() < chances[arm] ? successes : failures)[arm]++;
      }
      successes.forEach((won, arm) => {
        point.averageReward += won / step / runs;
        point.pulls[arm] += (won + failures[arm]) / runs;
      });
    }
    successes.forEach((won, arm) => (rewards[arm] += won / runs));
    const { r2, rmse } = agreement(
      chances,
      Array.from(successes, (won, arm) => (won + 1) / (won + failures[arm] + 2)),
    );
    oneRun.r2 += r2 / runs;
    oneRun.rmse += rmse / runs;
    onRun?.(run + 1);
  }
  const { pulls } = course[points - 1];
  const learned = rewards.map((won, arm) => (pulls[arm] > 0 ? won / pulls[arm] : 0.5));
  return { ...agreement(chances, learned), learned, pulls, oneRun, course };
}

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
