import { expect, test } from "vitest";
import { accuracy } from "../../src/simulation/closed-loop/accuracy.ts";
import { scenarioWith } from "../../src/simulation/closed-loop/scenario.ts";
import { runStudy } from "../../src/simulation/closed-loop/study.ts";
import { WORLDS, type WorldName } from "../../src/simulation/closed-loop/world-names.ts";

test("accuracy matches a hand calculation", () => {
  const estimates = [-1, 1, 3].map((mean) => ({ mean, sd: 1 }));
  expect(accuracy(estimates, [-1, 0, 1])).toEqual({
    rmse: expect.closeTo(Math.sqrt(5 / 3)),
    correlation: expect.closeTo(1),
    slope: expect.closeTo(2),
    shift: 1,
    coverage: 2 / 3,
  });
});

test("Itemwise reaches by 26 responses an item the error that the best Elo has at 80, on target", () => {
  const { headStart, methods } = runStudy(scenarioWith({ items: 600, responsesPerItem: 80 }));
  expect(headStart!.itemwiseAt).toBeLessThanOrEqual(26);
  expect(Math.abs(methods[0].loop!.success.all - 0.7)).toBeLessThan(0.04);
});

test("a prior that explains half the variance lowers the early error", () => {
  const error = (priorR2: number) =>
    runStudy(scenarioWith({ items: 400, responsesPerItem: 5, priorR2 }), false).methods[0].curve.at(-1)!.rmse;
  expect(error(0.5)).toBeLessThan(error(0) - 0.05);
});

test.each(Object.keys(WORLDS) as WorldName[])("in the %s world, difficulties follow the truth", (world) => {
  const { curve } = runStudy(scenarioWith({ world, items: 120, responsesPerItem: 80 }), false).methods[0];
  expect(curve.at(-1)!.correlation).toBeGreaterThan(0.85);
});
