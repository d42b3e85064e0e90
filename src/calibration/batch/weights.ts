import { probability } from "../../irt/curve.ts";
import { GUESSING, INTERCEPT, SLOPE } from "./item-sums.ts";
import type { ResponseColumns } from "./learner-rows.ts";
import type { Objective } from "./objective.ts";
import { NORMAL_NODES } from "./normal-nodes.ts";
import { inTurn, type Steps } from "./steps.ts";

/** Each item's weight starts from about two responses that say it is 1. */
const PRIOR_VARIANCE = 0.4;
const HEAVIEST = 30;

/** 1 for each item that someone earned part of the credit on. */
export function partlyCredited({ item, score, items }: ResponseColumns): Uint8Array {
  const partial = new Uint8Array(items);
  for (let row = 0; row < score.length; row++) if (score[row] > 0 && score[row] < 1) partial[item[row]] = 1;
  return partial;
}

/**
 * Sets the weights of the items with partial credit, and returns the largest relative change. A score on several marks
 * scatters less around its curve than right-or-wrong does, so it counts for more: w = Σ P(1 − P) / Σ (x − P)², the
 * inverse of the dispersion in a quasi-binomial model (Wedderburn). Both sums are averaged over learners' posteriors.
 */
export function* reweigh({ rows, curves, likelihood, weights }: Objective, partial: Uint8Array): Steps<number> {
  const binary = new Float64Array(rows.items).fill(PRIOR_VARIANCE);
  const observed = binary.slice();
  yield* inTurn(rows.learners, (learner) => {
    for (let cell = rows.start[learner]; cell < rows.start[learner + 1]; cell++) {
      const j = rows.item[cell];
      if (!partial[j]) continue;
      for (const { z, share } of NORMAL_NODES) {
        const theta = likelihood.mean[learner] + z * likelihood.sd[learner];
        const p = probability(1, curves[3 * j + GUESSING], curves[3 * j + SLOPE] * theta + curves[3 * j + INTERCEPT]);
        binary[j] += share * p * (1 - p);
        observed[j] += share * (rows.score[cell] - p) ** 2;
      }
    }
    return rows.start[learner + 1] - rows.start[learner];
  });
  let change = 0;
  for (let j = 0; j < rows.items; j++) {
    const weight = Math.min(HEAVIEST, Math.max(1, binary[j] / observed[j]));
    change = Math.max(change, Math.abs(weight / weights[j] - 1));
    weights[j] = weight;
  }
  return change;
}
