import fc from "fast-check";
import { expect, test } from "vitest";
import { numberRepeats } from "../../src/formats/number-repeats.ts";
import type { LearnerResponse } from "../../src/records/response.ts";

const ids = (log: LearnerResponse[]) => numberRepeats()(structuredClone(log)).map(({ id }) => id);
const at = "2024-03-05T10:00:00.000Z";

test("only the responses that could be taken for another get an id", () => {
  const pair = { learner: "u", item: "q" };
  const log = [pair, { ...pair, id: "e1" }, { ...pair, at }, { ...pair }, { ...pair, at }, { learner: "q", item: "u" }];
  expect(ids(log)).toEqual(["#1", "e1", undefined, "#2", `#2@${at}`, "#1"]);
});

test("a longer export, sorted in another way, numbers the old rows alike", () => {
  const row = fc.record({ learner: fc.constantFrom("a", "b", "ab"), item: fc.nat(20).map(String) });
  fc.assert(
    fc.property(fc.array(row, { size: "medium" }), fc.array(row), (old, added) => {
      const longer = [...old, ...added].map((response, index) => ({ ...response, index }));
      const numbered = numberRepeats()<LearnerResponse & { index: number }>(
        longer.sort((x, y) => y.item.localeCompare(x.item)),
      );
      expect(
        numbered
          .sort((x, y) => x.index - y.index)
          .slice(0, old.length)
          .map(({ id }) => id),
      ).toEqual(ids(old));
    }),
    { seed: 1 },
  );
});

test("counts stay exact across batches, as the tables grow and past what a byte holds", () => {
  const number = numberRepeats();
  const counts = new Map<string, number>();
  let wrong = 0;
  for (let row = 0; row < 200_000; row++) {
    const response: LearnerResponse =
      row % 100 ? { learner: `u${row % 9973}`, item: `q${(row * row) % 11}` } : { learner: "keen", item: "q1" };
    const key = `${response.learner} ${response.item}`;
    counts.set(key, (counts.get(key) ?? 0) + 1);
    if (number([response])[0].id !== `#${counts.get(key)}`) wrong++;
  }
  expect([wrong, counts.get("keen q1")]).toEqual([0, 2000]);
});
