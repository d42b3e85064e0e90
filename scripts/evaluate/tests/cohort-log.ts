import { randomNormal } from "d3-random";
import type { ResponseColumns } from "../../../src/calibration/batch/fit.ts";
import type { Random } from "../../../src/maths/random.ts";

export interface CohortDesign {
  items: number;
  /** This many items, from the first on, are 0.6 harder for cohort 1. */
  shifted: number;
  /** Each cohort's mean ability. */
  means: number[];
  sds?: number[];
  /** In each cohort. */
  learners?: number;
  slopeSpread?: number;
}

/** Everyone answers every item, by the 2PL. Difficulties are N(0, 1), and log slopes have sd 0.3 around 1.2. */
export function cohortLog(design: CohortDesign, random: Random): { columns: ResponseColumns; cohorts: Int32Array } {
  const { items, shifted, means, sds, learners: each = 1000, slopeSpread = 0.3 } = design;
  const normal = randomNormal.source(random)();
  const curves = Array.from({ length: items }, () => ({ a: 1.2 * Math.exp(slopeSpread * normal()), b: normal() }));
  const learners = each * means.length;
  const cohorts = Int32Array.from({ length: learners }, (_, learner) => Math.floor(learner / each));
  const abilities = Array.from(cohorts, (cohort) => means[cohort] + (sds?.[cohort] ?? 1) * normal());
  const learner = Int32Array.from({ length: learners * items }, (_, row) => Math.floor(row / items));
  const item = learner.map((_, row) => row % items);
  const score = Float32Array.from(item, (j, row) => {
    const shift = j < shifted && cohorts[learner[row]] === 1 ? 0.6 : 0;
    return Number(random() < 1 / (1 + Math.exp(-curves[j].a * (abilities[learner[row]] - curves[j].b - shift))));
  });
  return { columns: { learner, item, score, learners, items }, cohorts };
}
