import { probability } from "../../irt/curve.ts";
import { GUESSING, INTERCEPT, SLOPE } from "./item-sums.ts";
import type { Objective } from "./objective.ts";
import { inTurn, type Steps } from "./steps.ts";

const MOMENTS = 4;

/**
 * Sets the objective's sums to the information that the responses carry about each item when ability is uncertain.
 * An item learns of a learner's ability only from their other items, so each response is taken out of the posterior
 * (to first order), and weighs less as the remaining variance grows.
 *
 * Returns each item's correlation between score and that ability from the rest: NaN where either does not vary.
 */
export function* observeInformation({ rows, curves, weights, sums, likelihood }: Objective): Steps<Float64Array> {
  const { start, item, score } = rows;
  const moments = new Float64Array(MOMENTS * rows.items);
  sums.clear();
  yield* inTurn(rows.learners, (learner) => {
    const mean = likelihood.mean[learner];
    const variance = likelihood.sd[learner] ** 2;
    const end = start[learner + 1];
    for (let cell = start[learner]; cell < end; cell++) {
      const j = item[cell];
      const x = score[cell];
      const slope = curves[3 * j + SLOPE];
      const c = curves[3 * j + GUESSING];
      const p = probability(1, c, slope * mean + curves[3 * j + INTERCEPT]);
      const known = (p - c) / (1 - c);
      const earned = c === 0 ? 1 : known / p;
      const information = (1 - c) * known * (1 - known) * earned;
      const kept = Math.max(0.1, 1 - weights[j] * slope * slope * information * variance);
      const rest = mean - (variance / kept) * weights[j] * slope * (x - p) * earned;
      const weight = kept * information;
      sums.addInformation(j, weight * rest * rest, weight * rest, weight);
      if (sums.width === 3 && c > 0) {
        const between = kept * (1 - known) * earned;
        sums.addGuessingInformation(j, between * rest, between, (kept * (1 - known)) / (p * (1 - c)));
      }
      moments[MOMENTS * j] += x * x;
      moments[MOMENTS * j + 1] += rest;
      moments[MOMENTS * j + 2] += rest * rest;
      moments[MOMENTS * j + 3] += x * rest;
    }
    return end - start[learner];
  });
  for (const [j, weight] of weights.entries()) if (weight !== 1) sums.weigh(j, weight);
  return rows.credit.map((scores, j) => {
    const count = rows.met[j];
    const rests = moments[MOMENTS * j + 1];
    const scoreSpread = moments[MOMENTS * j] - scores ** 2 / count;
    const restSpread = moments[MOMENTS * j + 2] - rests ** 2 / count;
    const together = moments[MOMENTS * j + 3] - (scores * rests) / count;
    return scoreSpread > 1e-9 && restSpread > 1e-9 ? together / Math.sqrt(scoreSpread * restSpread) : NaN;
  });
}
