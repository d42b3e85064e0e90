import { mean, sd } from "../../maths/statistics.ts";
import type { Random } from "../../maths/random.ts";
import { armSampler, thompsonArm } from "./thompson.ts";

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
