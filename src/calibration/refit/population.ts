import { clamp } from "../../maths/clamp.ts";
import { groupSumsView } from "./plan.ts";
import { PRIOR_BETWEEN, PRIOR_GROUPS, PRIOR_LEARNERS, SPREAD_THRESHOLD } from "../parameters.ts";

/** Where learners start, on the working scale: each group has its own mean, and all share one variance. */
export interface Population {
  groups: Map<string, number>;
  mean: number;
  within: number;
  between: number;
  /** How many well-measured learners the mean rests on, and how many the variance does. */
  learners: number;
  spreadLearners: number;
}

const LONGEST_STEP = 2;
export const [MIN_SPREAD, MAX_SPREAD] = [0.3, 2.5];

export function startingPopulation(mean: number, sd: number): Population {
  return { groups: new Map(), mean, within: sd * sd, between: PRIOR_BETWEEN, learners: 0, spreadLearners: 0 };
}

/**
 * One EM step. A learner with the gradient r and information N in their start has the posterior mean μ + σ²·r and variance
 * σ² − σ⁴·N. Groups' means are shrunk to the overall one, by a variance that is learned too. If they are
 * `pooled`, they only move together.
 */
export function stepPopulation(population: Population, sums: Map<string, Float64Array>, pooled: boolean): Population {
  const { within, between, mean } = population;
  const groups = new Map<string, number>();
  const total = { learners: 0, pull: 0, own: 0, excess: 0, information: 0, starts: 0, reliability: 0, squares: 0 };
  const views = [...sums].map(([name, numbers]) => ({ name, view: groupSumsView().seek(numbers) }));
  for (const { view } of views) {
    total.learners += view.learners;
    total.pull += view.gradient;
    total.own += view.gradient - view.pulled;
    total.excess += view.squaredGradient - view.information;
    total.information += view.information;
  }
  const common = clamp((within * total.pull) / (total.learners + 1e-9), -LONGEST_STEP, LONGEST_STEP);
  for (const { name, view } of views) {
    const before = population.groups.get(name) ?? mean;
    // A group's place rests on the items that it shares. Without any, its form would pass for easy or hard by the priors.
    const pull =
      view.gradient - view.pulled - (view.learners * total.own) / (total.learners + 1e-9) - (before - mean) / between;
    const apart = pooled ? 0 : clamp(pull / (view.learners / within + 1 / between), -LONGEST_STEP, LONGEST_STEP);
    const own = before + common + apart;
    groups.set(name, own);
    total.starts += view.information * own;
    total.reliability += view.information / (view.information + 1 / between);
  }
  const overall = total.information > 0 ? total.starts / total.information : mean;
  for (const group of groups.values()) total.squares += (group - overall) ** 2;
  const learners = within * total.information;
  const excess = within * within * total.excess - total.learners * common * common + PRIOR_LEARNERS * (1 - within);
  return {
    groups,
    mean: overall,
    within: clamp(within + excess / (total.learners + PRIOR_LEARNERS), MIN_SPREAD ** 2, MAX_SPREAD ** 2),
    between: Math.min(
      MAX_SPREAD ** 2,
      (total.squares + PRIOR_GROUPS * PRIOR_BETWEEN) / (Math.max(0, total.reliability - 1) + PRIOR_GROUPS),
    ),
    learners: learners + PRIOR_LEARNERS,
    spreadLearners: (learners * learners) / (total.learners + 1e-9) + PRIOR_LEARNERS,
  };
}

/** The sd within a group: one logit, unless the log clearly says otherwise (a nonnegative garrote on its logarithm). */
export function evidentSpread({ within, spreadLearners }: Population): number {
  const logSd = 0.5 * Math.log(within);
  const noise = SPREAD_THRESHOLD ** 2 / (2 * spreadLearners) / logSd ** 2;
  return noise < 1 ? Math.exp(logSd * (1 - noise * noise)) : 1;
}

/** The variance of the groups' means over the learners. */
export function varianceOfGroups({ groups, mean }: Population, sums: Map<string, Float64Array>): number {
  let [squares, learners] = [0, 1e-9];
  for (const [name, numbers] of sums) {
    const count = groupSumsView().seek(numbers).learners;
    squares += count * (groups.get(name)! - mean) ** 2;
    learners += count;
  }
  return squares / learners;
}
