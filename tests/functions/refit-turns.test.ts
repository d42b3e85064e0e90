import { expect, test } from "vitest";
import { endTurn, keepTurn, mayRefit } from "../../src/functions/bank/refit-turns.ts";

test("large banks take turns to refit, a small one never waits, and a lost turn lapses", () => {
  keepTurn("huge", 200_000, 0);
  expect(mayRefit(50_000, 1)).toBe(true);
  keepTurn("large", 5000, 1);
  expect([mayRefit(5000, 2), mayRefit(300, 2)]).toEqual([false, true]);
  endTurn("large");
  expect(mayRefit(5000, 3)).toBe(true);
  keepTurn("large", 5000, 9000);
  expect([mayRefit(5000, 9001), mayRefit(5000, 15_000)]).toEqual([false, true]);
});
