/** How well the batch fit recovers known parameters, and whether its 90% intervals hold them. Needs no data. */
import { randomLcg } from "d3-random";
import { fit, type Model } from "../../src/calibration/batch/fit.ts";
import type { Belief } from "../../src/maths/gaussian.ts";
import { mean, rootMeanSquare } from "../../src/maths/statistics.ts";
import { table } from "../../src/cli/table.ts";
import { type LogDesign, simulatedLog } from "../../src/simulation/simulated-log.ts";

const STUDIES: [name: string, model: Model, design: LogDesign, repeats: number][] = [
  ["30 learners, 20 items", "2pl", { learners: 30, items: 20 }, 50],
  ["1,000 learners, 10 items", "2pl", { learners: 1000, items: 10 }, 50],
  ["1,000 learners, 100 items", "2pl", { learners: 1000, items: 100 }, 20],
  ["1,000 learners, 100 items", "1pl", { learners: 1000, items: 100, slopeSpread: 0 }, 20],
  ["2,000 learners, 40 items, c = 0.2", "3pl", { learners: 2000, items: 40, guessing: 0.2 }, 5],
  ["5,000 learners, 10 of 200 items", "2pl", { learners: 5000, items: 200, length: 10 }, 3],
  ["2,000 learners, 50 of 10,000 items", "2pl", { learners: 2000, items: 10_000, length: 50 }, 1],
];

const rmse = (pairs: [Belief, number][]): number => rootMeanSquare(pairs.map(([belief, truth]) => belief.mean - truth));
const coverage = (pairs: [Belief, number][]): number =>
  mean(pairs.map(([belief, truth]) => Number(Math.abs(belief.mean - truth) < 1.645 * belief.sd)));

const random = randomLcg(1);
const rows = STUDIES.map(([name, model, design, repeats]) => {
  const [b, a, ability]: [Belief, number][][] = [[], [], []];
  for (let repeat = 0; repeat < repeats; repeat++) {
    const log = simulatedLog(design, random);
    const fitted = fit(log.columns, { model });
    log.items.forEach((truth, item) => {
      const { difficulty, discrimination } = fitted.item(item);
      b.push([difficulty, truth.b]);
      a.push([discrimination, truth.a]);
    });
    log.abilities.forEach((truth, learner) => ability.push([fitted.ability(learner), truth]));
  }
  return [name, model, rmse(b), coverage(b), rmse(a), coverage(a), rmse(ability), coverage(ability)];
});
console.log(table(["design", "model", "b RMSE", "covered", "a RMSE", "covered", "ability RMSE", "covered"], rows, 2));
