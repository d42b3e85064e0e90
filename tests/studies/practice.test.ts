import { describe, expect, test } from "vitest";
import { mean } from "../../src/maths/statistics.ts";
import { classroom, counts, ladder } from "../selection/classroom.ts";

describe("the target", () => {
  test.each([
    [0.5, "equal slopes", {}],
    [0.7, "equal slopes", {}],
    [0.85, "equal slopes", {}],
    [0.7, "steep slopes and guessing", { a: 1.8, c: 0.25 }],
  ])("success is held at %f with %s", (target, _, parameters) => {
    const { work, normal } = classroom(
      ladder(1000, (item) => ({ ...parameters, b: item / 100 - 5 })),
      { target_success: target },
    );
    const scores = Array.from({ length: 250 }, (_, learner) => work(learner, normal(), 30).served.slice(10));
    expect(Math.abs(mean(scores.flat().map(({ score }) => score)) - target)).toBeLessThan(0.03);
  });

  test("each item says how likely a right answer is, and a calibrated one is never exploration", () => {
    const { served } = classroom(ladder(500)).work(0, 0.5, 40);
    expect(mean(served.map(({ pCorrect }) => Math.abs(pCorrect - 0.7)))).toBeLessThan(0.06);
    expect(served.some(({ explore }) => explore)).toBe(false);
  });

  test("a learner far above the bank gets its hardest items", () => {
    const { items } = classroom(ladder(2000, (item) => ({ b: item / 1000 - 4 }))).work(0, 4, 30);
    expect(Math.min(...items.slice(10))).toBeGreaterThan(1800);
  });
});

describe("repeats", () => {
  test("easy items come back sooner for a weak learner in a small bank", () => {
    const { work } = classroom(ladder(60));
    const served = Array.from({ length: 20 }, (_, learner) => work(learner, -1.5, 80).served.slice(20));
    expect(mean(served.flat().map(({ score }) => score))).toBeGreaterThan(0.62);
  });

  test("none comes within twenty items while others are easy enough", () => {
    const { items } = classroom(ladder(100)).work(0, 0, 200);
    for (let i = 0; i + 21 <= items.length; i++) expect(new Set(items.slice(i, i + 21)).size).toBe(21);
  });

  test.each([1, 2, 3, 10])("a bank of %i goes on serving, every item before any repeat", (size) => {
    const { items, reason } = classroom(ladder(11).slice(0, size)).work(0, 0, 60);
    expect(reason).toBeUndefined();
    expect(new Set(items.slice(0, size)).size).toBe(size);
    if (size > 1) expect(items.filter((item, i) => item === items[i - 1])).toEqual([]);
  });

  test("items of one group do not follow each other", () => {
    const { items } = classroom(ladder(200, (item) => ({ group: item >> 3 }))).work(0, 0, 100);
    expect(items.filter((item, i) => i > 0 && item >> 3 === items[i - 1] >> 3)).toEqual([]);
  });

  test("a bank that is all one group is still served", () => {
    expect(classroom(ladder(50, () => ({ group: 0 }))).work(0, 0, 30).items).toHaveLength(30);
  });
});

describe.each([12, 400])("filters, in a bank of %i", (size) => {
  const items = ladder(size, (item) => ({ topics: [item % 3], servable: item !== 5 }));
  const all = items.map((_, item) => item);

  test("topics and exclude are kept to", () => {
    const exclude = new Set(all.filter((item) => item % 2 === 0));
    const served = classroom(items).work(0, 0, 60, { topics: [0, 1], exclude }).items;
    expect(new Set(served.map((item) => item % 6))).toEqual(new Set([1, 3]));
  });

  test("an item that is not servable is served only as a candidate, and a retired one never", () => {
    const { tutor, work } = classroom(items);
    expect(work(0, -2, 100).items).not.toContain(5);
    tutor.specify(6, { retired: true });
    expect(new Set(work(1, 0, 10, { candidates: [5, 6, 7] }).items)).toEqual(new Set([5, 7]));
  });

  test("a count above one gives distinct items, as many as there are", () => {
    const served = classroom(items)
      .tutor.next(0, { count: 100 })
      .items.map(({ item }) => item);
    expect(new Set(served).size).toBe(served.length);
    expect(served).toHaveLength(Math.min(100, size - 1));
  });

  test.each([
    [{ exclude: new Set(all) }, "bank_used_up"],
    [{ topics: [9] }, "topics_used_up"],
    [{ candidates: [] }, "candidates_used_up"],
    [{ candidates: [1, 2], exclude: new Set([1]), topics: [1] }, "candidates_used_up"],
  ])("when nothing is left, the reply is done and says why (%#)", (request, reason) => {
    expect(classroom(items).tutor.next(0, { count: 1, ...request })).toMatchObject({ items: [], done: true, reason });
  });

  test("the one item left is found, however unsuitable", () => {
    const exclude = new Set(all.slice(0, -1));
    expect(classroom(items).tutor.next(0, { count: 1, exclude }).items).toMatchObject([{ item: size - 1 }]);
  });
});

test("an empty bank is done", () => {
  expect(classroom([]).tutor.next(0)).toMatchObject({ done: true, reason: "bank_used_up" });
});

describe.each(["practice", "assessment"] as const)("in %s", (mode) => {
  test.each([
    [10, false],
    [10, true],
    [60, false],
    [60, true],
  ])("%i identical items share the exposure (new: %s)", (size, isNew) => {
    const { tutor } = classroom(
      ladder(size, () => ({ b: 0, isNew })),
      { mode },
    );
    const served = counts(Array.from({ length: 200 * size }, (_, learner) => tutor.next(learner).items[0].item));
    expect(served.size).toBe(size);
    expect(Math.min(...served.values())).toBeGreaterThan(140);
    expect(Math.max(...served.values())).toBeLessThan(260);
  });
});

test("a few new items in a large bank are soon measured, by learners whose ability is known", () => {
  const items = [...ladder(5000), ...[-1, 0, 1].map((b) => ({ b, isNew: true }))];
  const { tutor, work, normal } = classroom(items);
  const visits = Array.from({ length: 150 }, (_, learner) => work(learner, normal(), 20).served);
  for (const item of [5000, 5001, 5002]) expect(tutor.bank.table.difficultySd(item)).toBeLessThan(0.45);
  const positions = visits.flatMap((served) => served.flatMap(({ explore }, position) => (explore ? [position] : [])));
  expect(mean(positions.map((position) => Number(position >= 4)))).toBeGreaterThan(0.9);
});

test.each([false, true])(
  "new items land on the scale of fixed ones, though the class is a logit above it (%#)",
  (named) => {
    const items = [...ladder(60), ...ladder(120, () => ({ isNew: true }))];
    const { tutor, work, normal } = classroom(items);
    const request = named ? { candidates: [...items.keys()] } : {};
    for (let learner = 0; learner < 300; learner++) work(learner, 1 + normal(), 20, request);
    tutor.bank.flush();
    const errors = items.map(({ b }, item) => tutor.bank.table.difficulty(item) - b).slice(60);
    expect(Math.abs(mean(errors))).toBeLessThan(0.25);
  },
);

test.each([24, 300])("risk prefers steady or erratic efficiency among %i items, and keeps the target", (size) => {
  const items = ladder(size, (item) => ({ b: (3 * item) / size - 2.5 }));
  const { tutor, work, normal, answer } = classroom(items);
  items.forEach((item, index) => (item.timeMs = () => 20_000 * Math.exp((index % 2 ? 1 : 0.1) * normal())));
  for (let learner = 0; learner < 60; learner++) for (let item = 0; item < size; item++) answer(learner, item, 0);
  tutor.bank.flush();
  for (const risk of ["low", "high"] as const) {
    const first = risk === "low" ? 100 : 200;
    const served = Array.from({ length: 60 }, (_, n) => work(first + n, 0, 6, { risk }).served).flat();
    expect(mean(served.map(({ item }) => Number(item % 2 === (risk === "high" ? 1 : 0))))).toBeGreaterThan(0.8);
    expect(Math.abs(mean(served.map(({ pCorrect }) => pCorrect)) - 0.7)).toBeLessThan(0.04);
  }
});

test("a weak topic is favoured on request", () => {
  const { tutor, answer } = classroom(ladder(600, (item) => ({ topics: [item % 4] })));
  for (let item = 240; item < 360; item++) answer(0, item, item % 4 === 2 ? -2 : 1);
  const share = (weakTopics: boolean) =>
    mean(Array.from({ length: 300 }, () => Number(tutor.next(0, { count: 1, weakTopics }).items[0].item % 4 === 2)));
  expect(share(true)).toBeGreaterThan(0.6);
  expect(share(false)).toBeLessThan(0.4);
});

test.each([12, 200])("the apme policy finds the most efficiently solved of %i items", (size) => {
  const items = ladder(size, () => ({ b: 0, isNew: true }));
  const { work, normal } = classroom(items, { policy: "apme" });
  items.forEach((item, index) => (item.timeMs = () => (index === 7 ? 8000 : 25_000) * Math.exp(0.3 * normal())));
  const firsts = Array.from({ length: 4000 }, (_, learner) => work(learner, normal(), 1).served[0]).slice(-500);
  expect(mean(firsts.map(({ item, explore }) => Number(item === 7 && !explore)))).toBeGreaterThan(0.7);
});
