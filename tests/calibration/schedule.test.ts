import { expect, test } from "vitest";
import { isRefitDue } from "../../src/calibration/refit/schedule.ts";

test("a few answers have a small quiet bank refit, and not a large one unless they were edits", () => {
  const backlog = { entries: 210, refitted: 200, edited: false, rough: false };
  expect([isRefitDue(backlog, true, 50), isRefitDue(backlog, true, 50_000)]).toEqual([true, false]);
  expect(isRefitDue({ ...backlog, edited: true }, true, 50_000)).toBe(true);
});
