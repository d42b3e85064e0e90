import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { packagePath } from "../../src/cli/package-path.ts";
import { classroom, ladder } from "./classroom.ts";

test("the manual's recipe recomputes a test's score from its record", () => {
  const recipe = /```js\n(.*?)```/s.exec(readFileSync(packagePath("docs/selection.md"), "utf8"))![1];
  const items = ladder(60, (item) => ({ a: 1.6, c: 0.2, isNew: item % 3 === 0 }));
  const { tutor, work } = classroom(items, { mode: "assessment", score_prior: { mean: 1, sd: 0.7 } });
  work(0, 0.8, 15);
  tutor.next(0);
  const { items: served, ability, prior } = tutor.session(0);
  const record = {
    prior,
    items: served.map(({ a, b, c, score, pretest }) => ({ parameters: { a, b, c }, score, scored: !pretest })),
  };
  expect(runInNewContext(`${recipe}; recompute(record)`, { record })).toEqual({
    score: expect.closeTo(ability.mean, 4),
    standard_error: expect.closeTo(ability.sd, 4),
  });
});
