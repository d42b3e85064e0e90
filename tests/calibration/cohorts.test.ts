import { randomBinomial, randomLcg, randomNormal } from "d3-random";
import { expect, test } from "vitest";
import { cohortLog } from "../../scripts/evaluate/tests/cohort-log.ts";
import { fit } from "../../src/calibration/batch/fit.ts";
import { deltas } from "../../src/calibration/batch/mantel-haenszel.ts";
import { cohortShifts } from "../../src/calibration/batch/shifts.ts";
import { mean } from "../../src/maths/statistics.ts";

test.each(["1pl", "2pl", "3pl"] as const)(
  "the %s finds each cohort's mean and sd, and flags no sound item",
  (model) => {
    const design = { items: 15, shifted: 0, means: [0, 1, -0.7], sds: [1, 1.4, 0.7], learners: 600, slopeSpread: 0 };
    const { columns, cohorts } = cohortLog(design, randomLcg(0.1));
    const fitted = fit(columns, { cohorts, model });
    expect(fitted.converged).toBe(true);
    for (const [cohort, found] of fitted.cohorts.entries()) {
      expect(Math.abs(found.mean - design.means[cohort])).toBeLessThan(0.2);
      expect(Math.abs(found.sd - design.sds[cohort])).toBeLessThan(0.2);
    }
    expect(cohortShifts(fitted).filter(({ flagged }) => flagged)).toEqual([]);
  },
);

test("items that are 0.6 harder for an abler cohort are flagged, with their size", () => {
  const { columns, cohorts } = cohortLog({ items: 20, shifted: 3, means: [0, 1] }, randomLcg(0.2));
  const flagged = cohortShifts(fit(columns, { cohorts })).filter((shift) => shift.flagged);
  expect(flagged.map(({ item }) => item)).toEqual([0, 1, 2]);
  for (const shift of flagged) expect(Math.abs(shift.mean - 0.6)).toBeLessThan(2.5 * shift.sd);
});

test("in one stratum, the Mantel-Haenszel delta is 2.35 times the log odds ratio, with Woolf's standard error", () => {
  const cells = [
    [1, 1, 30],
    [1, 0, 10],
    [0, 1, 20],
    [0, 0, 40],
  ];
  const answers = cells.flatMap(([cohort, score, count]) =>
    Array.from({ length: count }, () => ({ cohort, score, stratum: 0 })),
  );
  expect(deltas(answers).get(1)).toEqual({
    mean: expect.closeTo(2.35 * Math.log(6)),
    sd: expect.closeTo(2.35 * Math.sqrt(1 / 30 + 1 / 10 + 1 / 20 + 1 / 40)),
  });
});

test("an item of four independent marks counts as four responses, and scores' errors stay honest", () => {
  const random = randomLcg(0.3);
  const abilities = Array.from({ length: 800 }, randomNormal.source(random)());
  const learner = Int32Array.from({ length: 8000 }, (_, row) => Math.floor(row / 10));
  const item = learner.map((_, row) => row % 10);
  const score = Float32Array.from(item, (j, row) => {
    const marks = j < 7 ? 4 : 1;
    return randomBinomial.source(random)(marks, 1 / (1 + Math.exp((j % 3) - 1 - abilities[learner[row]])))() / marks;
  });
  const fitted = fit({ learner, item, score, learners: 800, items: 10 }, { weighMarks: true });
  expect(Math.abs(fitted.item(0).weight - 4)).toBeLessThan(0.5);
  expect(fitted.item(9).weight).toBe(1);
  const covered = abilities.map((truth, one) =>
    Number(Math.abs(fitted.ability(one).mean - truth) < 1.645 * fitted.ability(one).sd),
  );
  expect(Math.abs(mean(covered) - 0.9)).toBeLessThan(0.04);
});
