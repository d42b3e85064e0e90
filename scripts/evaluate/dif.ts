/** How often `calibrate` finds an item that is 0.6 harder for one cohort, and how often it flags a sound one. Needs no data. */
import { randomLcg } from "d3-random";
import { fit } from "../../src/calibration/batch/fit.ts";
import { cohortShifts } from "../../src/calibration/batch/shifts.ts";
import { table } from "../../src/cli/table.ts";
import { mean } from "../../src/maths/statistics.ts";
import { type CohortDesign, cohortLog } from "./tests/cohort-log.ts";

const REPEATS = 40;
const STUDIES: [name: string, design: CohortDesign][] = [
  ["20 items, 2 shifted", { items: 20, shifted: 2, means: [0, 0] }],
  ["The same, with a cohort 1 abler", { items: 20, shifted: 2, means: [0, 1] }],
  ["The same, with a cohort 1 weaker", { items: 20, shifted: 2, means: [0, -1] }],
  ["The same, 1 abler, with equal slopes", { items: 20, shifted: 2, means: [0, 1], slopeSpread: 0 }],
  ["10 items, 1 shifted, 1 abler", { items: 10, shifted: 1, means: [0, 1] }],
  ["40 items, 8 shifted, 1 abler", { items: 40, shifted: 8, means: [0, 1] }],
  ["20 items, 2 shifted, four cohorts", { items: 20, shifted: 2, means: [0, 1, -0.5, 0.5] }],
  ["20 items, 2 shifted, 100 learners a cohort", { items: 20, shifted: 2, means: [0, 1], learners: 100 }],
];

const random = randomLcg(0.5);
const rows = STUDIES.map(([name, design]) => {
  const [found, falseFlags, sizes, means]: number[][] = [[], [], [], []];
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    const { columns, cohorts } = cohortLog(design, random);
    const fitted = fit(columns, { cohorts });
    const shifts = cohortShifts(fitted);
    means.push(fitted.cohorts[1].mean);
    for (let item = 0; item < design.items; item++) {
      const own = shifts.filter((shift) => shift.item === item);
      const planted = own.find(({ cohort }) => cohort === 1)!;
      if (item >= design.shifted) falseFlags.push(Number(own.some(({ flagged }) => flagged)));
      else {
        found.push(Number(planted.flagged));
        sizes.push(planted.mean);
      }
    }
  }
  return [name, mean(found), mean(falseFlags), mean(sizes), mean(means)];
});
console.log(table(["design", "found", "false flags", "mean size", "the cohort's mean"], rows));
