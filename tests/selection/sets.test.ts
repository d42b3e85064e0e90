import { describe, expect, test } from "vitest";
import { mean } from "../../src/maths/statistics.ts";
import { classroom, ladder, type TestItem } from "./classroom.ts";

/** Sets of four, whose steps run against the items' numbers. */
const passages = (count: number, extra: (item: number) => Partial<TestItem> = () => ({})) =>
  ladder(count, (item) => ({ a: 1.5, set: `p${item >> 2}`, step: 4 - (item % 4), ...extra(item) }));

function expectWholeSets(served: number[]) {
  const sets = [...served.keys()].filter((place) => place % 4 === 0).map((place) => served[place] >> 2);
  expect(served).toEqual(sets.flatMap((set) => [3, 2, 1, 0].map((within) => 4 * set + within)));
}

describe.each([24, 400])("in a bank of %i", (size) => {
  test("practice serves each set whole and in order, one item or several at a time", () => {
    const { tutor, work } = classroom(passages(size));
    expectWholeSets(work(0, 0, 60).items);
    expectWholeSets(tutor.next(1, { count: 12 }).items.map(({ item }) => item));
  });

  test.each([{ sd: 0.5 }, { cut: -2 }, { max_items: 10 }])("a test with %j ends only between sets", (stop) => {
    const { work, normal } = classroom(passages(size), { mode: "assessment", stop });
    for (let learner = 0; learner < 20; learner++) expectWholeSets(work(learner, normal()).items);
  });
});

test("practice keeps its target when the steps of a set differ in difficulty", () => {
  const { work } = classroom(passages(400, (item) => ({ b: (item >> 2) / 15 - 4 + (item % 4 === 0 ? 2.5 : 0) })));
  const scores = Array.from({ length: 30 }, (_, learner) => work(learner, 0, 60).served.slice(12)).flat();
  expect(Math.abs(mean(scores.map(({ score }) => score)) - 0.7)).toBeLessThan(0.05);
});

test("a test prefers a set that informs throughout to one with a single good item", () => {
  const items = passages(8, (item) => ({ b: 0, a: item === 0 ? 2.5 : item < 4 ? 0.2 : 1.8 }));
  expect(classroom(items, { mode: "assessment", stop: { max_items: 4 } }).work(0, 0).items).toEqual([7, 6, 5, 4]);
});

test("a set is cut short only to reach min_items", () => {
  const { items } = classroom(passages(24), { mode: "assessment", stop: { min_items: 6, max_items: 6 } }).work(0, 0);
  expect(items.map((item) => item % 4)).toEqual([3, 2, 1, 0, 3, 2]);
});

test.each(["practice", "assessment"] as const)("in %s, a retired step is passed over", (mode) => {
  const { tutor, work } = classroom(passages(4), { mode });
  tutor.specify(2, { retired: true, set: "p0", step: 2 });
  expect(work(0, 0, 3).items).toEqual([3, 1, 0]);
});

test("a group keeps two sets apart, or two items of one set", () => {
  const served = (group: (item: number) => number) =>
    classroom(
      passages(8, (item) => ({ group: group(item) })),
      { mode: "assessment" },
    ).work(0, 0).items;
  const oneSet = served(() => 0);
  expect(oneSet).toHaveLength(4);
  expectWholeSets(oneSet);
  expect(served((item) => (item < 2 ? 0 : -1)).toSorted((x, y) => x - y)).toEqual([1, 2, 3, 4, 5, 6, 7]);
});

test("a new set is pretested whole, and a new item of a measured set in its place", () => {
  const items = passages(44, (item) => ({ b: 0, isNew: item >= 40 || item === 1 }));
  const { tutor, work } = classroom(items, { mode: "assessment", stop: { max_items: 44 } });
  expectWholeSets(work(0, 0).items);
  const pretests = tutor.session(0).items.filter(({ pretest }) => pretest);
  expect(new Set(pretests.map(({ item }) => item))).toEqual(new Set([1, 40, 41, 42, 43]));
});
