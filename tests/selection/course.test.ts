import { expect, test } from "vitest";
import { findCycle } from "../../src/records/mastery.ts";
import { classroom } from "./classroom.ts";

const course = (topics: number[][]) =>
  classroom(
    topics.map((of) => ({ b: 0, topics: of })),
    { policy: "mastery" },
  );
const each = (count: number, ...topics: number[][]) => topics.flatMap((of) => Array.from({ length: count }, () => of));

test.each([1, 2, 30])("a learner who knows it all finishes a course of %i items a topic", (count) => {
  const { served, reason } = course(each(count, [0], [1], [2])).work(0, 9, 100);
  expect(reason).toBe("all_mastered");
  expect(served.length).toBeLessThan(60);
});

test("a learner who is stuck is given other open topics, and no item that needs a locked one", () => {
  const { tutor, work } = course(each(20, [0], [1], [0, 2], [2]));
  tutor.pool.prerequisites.set(2, [0]);
  const { items } = work(0, -3, 60);
  expect(new Set(items.map((item) => Math.floor(item / 20)))).toEqual(new Set([0, 1]));
});

test("a request's topics are a course of their own, and a bank without topics is plain practice", () => {
  const { tutor, work } = course(each(20, [0], [1]));
  tutor.pool.prerequisites.set(1, [0]);
  const { items, reason } = work(0, 9, 100, { topics: [1] });
  expect([Math.min(...items) >= 20, reason]).toEqual([true, "all_mastered"]);
  expect(course(each(20, [])).work(0, 9, 50).items).toHaveLength(50);
});

test("a long chain of prerequisites has no cycle until its ends are joined", () => {
  const chain = Object.fromEntries(Array.from({ length: 20_000 }, (_, n) => [`t${n}`, [`t${n + 1}`]]));
  expect(findCycle(chain)).toBeUndefined();
  expect(findCycle({ ...chain, t20000: ["t19999"] })).toEqual(["t19999", "t20000", "t19999"]);
});
