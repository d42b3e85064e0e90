import { expect, test } from "vitest";
import { mean } from "../../src/maths/statistics.ts";
import type { SelectionSettings } from "../../src/selection/selection.ts";
import { recordAnswer, sessionScore } from "../../src/selection/session.ts";
import { classroom, ladder } from "../selection/classroom.ts";

const items = ladder(160, (item) => ({ a: 1 + (item % 5) / 4, b: item / 16 - 5 }));

function results(settings: Partial<SelectionSettings>, count: number, ability: (normal: number) => number) {
  const { tutor, work, normal } = classroom(items, { mode: "assessment", ...settings });
  return Array.from({ length: count }, (_, learner) => {
    const truth = ability(normal());
    work(learner, truth);
    return { truth, ...sessionScore(tutor.session(learner)) };
  });
}

test.each([-2, 2])(
  "on an anchored scale, scores of a population with mean %i are unbiased, with honest errors",
  (centre) => {
    const tests = results({ stop: { max_items: 8 } }, 600, (normal) => centre + normal);
    expect(Math.abs(mean(tests.map(({ ability, truth }) => ability.mean - truth)))).toBeLessThan(0.1);
    const cover = mean(tests.map(({ ability, truth }) => Number(Math.abs(ability.mean - truth) < 1.645 * ability.sd)));
    expect(Math.abs(cover - 0.9)).toBeLessThan(0.05);
  },
);

test("a test keeps the prior that it began with, and one that was stored without any keeps the standard normal", () => {
  const { tutor, answer } = classroom([{ b: 1 }, { b: 1 }], { mode: "assessment", score_prior: { mean: 1, sd: 2 } });
  const [first] = tutor.next(0).items;
  tutor.settings = { ...tutor.settings, score_prior: { mean: -3, sd: 0.5 } };
  answer(0, first.item, 99);
  answer(0, tutor.next(0).items[0].item, -99);
  expect(sessionScore(tutor.session(0))).toMatchObject({
    prior: { mean: 1, sd: 2 },
    ability: { mean: expect.closeTo(1, 4) },
  });

  const stored = {
    items: [1, null].map((score, item) => ({ item, a: 1, b: 0, c: 0, score })),
    ability: { mean: 0.4, sd: 0.9 },
  };
  recordAnswer(stored, 1, 0);
  expect(sessionScore(stored)).toMatchObject({ prior: { mean: 0, sd: 1 }, ability: { mean: expect.closeTo(0, 4) } });
});

test("a low cut is not passed on the strength of the prior", () => {
  const tests = results({ stop: { cut: -1.8 }, score_prior: { mean: 0, sd: 1 } }, 150, () => -2.5);
  expect(mean(tests.map(({ decision }) => Number(decision === "pass")))).toBeLessThan(0.05);
});

test.each([-2, 0, 2])(
  "a candidate just under a cut of %i is passed with confidence at most one time in twenty",
  (cut) => {
    const tests = results({ stop: { cut }, score_prior: { mean: 0, sd: 1 } }, 150, () => cut - 0.01);
    expect(mean(tests.map(({ decision, reason }) => Number(decision === "pass" && reason === "cut")))).toBeLessThan(
      0.05,
    );
    expect(Math.max(...tests.map(({ length }) => length))).toBe(50);
  },
);
