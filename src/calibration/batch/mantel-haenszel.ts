import type { Belief } from "../../maths/gaussian.ts";
import type { LearnerRows } from "./learner-rows.ts";

/** A right-or-wrong answer, by a learner of a cohort and a stratum. */
export interface MatchedAnswer {
  score: number;
  cohort: number;
  stratum: number;
}

/** ETS's delta scale is 2.35 times the log odds. */
const DELTA_PER_LOGIT = 2.35;

/** Numbers the learners so that those with the same items and the same total score share a stratum. */
export function strataOf({ start, item, score, learners }: LearnerRows): Int32Array {
  const strata = new Map<string, number>();
  return Int32Array.from({ length: learners }, (_, learner) => {
    const [from, to] = [start[learner], start[learner + 1]];
    const total = score.subarray(from, to).reduce((sum, one) => sum + one, 0);
    const key = `${total.toFixed(2)} ${item.slice(from, to).sort().join()}`;
    return strata.get(key) ?? strata.set(key, strata.size).size - 1;
  });
}

/**
 * By cohort, the Mantel-Haenszel delta of one item against all other learners: 2.35·ln(Σ AD/N / Σ BC/N) over the strata,
 * where A and B count the cohort's right and wrong answers, and C and D the others'. Above zero favours the cohort. The
 * standard error is that of Robins, Breslow and Greenland. A cohort that the strata cannot compare is left out.
 */
export function deltas(answers: readonly MatchedAnswer[]): Map<number, Belief> {
  type Count = [wrong: number, right: number];
  const strata = new Map<number, { all: Count; cohorts: Map<number, Count> }>();
  for (const { score, cohort, stratum } of answers) {
    if (!strata.has(stratum)) strata.set(stratum, { all: [0, 0], cohorts: new Map() });
    const { all, cohorts } = strata.get(stratum)!;
    if (!cohorts.has(cohort)) cohorts.set(cohort, [0, 0]);
    all[score]++;
    cohorts.get(cohort)![score]++;
  }
  const sums = new Map<number, { r: number; s: number; pr: number; crossed: number; qs: number }>();
  for (const { all, cohorts } of strata.values())
    for (const [cohort, [b, a]] of cohorts) {
      const [c, d, n] = [all[1] - a, all[0] - b, all[0] + all[1]];
      const [r, s, p, q] = [(a * d) / n, (b * c) / n, (a + d) / n, (b + c) / n];
      const sum = sums.get(cohort) ?? { r: 0, s: 0, pr: 0, crossed: 0, qs: 0 };
      sums.set(cohort, {
        r: sum.r + r,
        s: sum.s + s,
        pr: sum.pr + p * r,
        crossed: sum.crossed + p * s + q * r,
        qs: sum.qs + q * s,
      });
    }
  const found = new Map<number, Belief>();
  for (const [cohort, { r, s, pr, crossed, qs }] of sums) {
    const sd = Math.sqrt((pr / r ** 2 + crossed / (r * s) + qs / s ** 2) / 2);
    if (r > 0 && s > 0) found.set(cohort, { mean: DELTA_PER_LOGIT * Math.log(r / s), sd: DELTA_PER_LOGIT * sd });
  }
  return found;
}

/** ETS's category C, for large DIF: a delta of 1.5 or more in size, and significantly more than 1. */
export function isLarge({ mean, sd }: Belief): boolean {
  return Math.abs(mean) >= Math.max(1.5, 1 + 1.645 * sd);
}
