import fc from "fast-check";
import { expect, test } from "vitest";
import { classroom } from "./classroom.ts";

const maybe = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { nil: undefined });
const item = fc.record({
  a: fc.constantFrom(0.01, 1, 1, 2.5, 20),
  b: fc.constantFrom(-100, -3, -1, 0, 0.4, 2, 100),
  c: fc.constantFrom(0, 0, 0.25, 0.95),
  isNew: fc.boolean(),
  topics: fc.uniqueArray(fc.nat(2), { maxLength: 2 }),
  group: fc.constantFrom(-1, -1, -1, 0, 1),
  set: fc.constantFrom(undefined, undefined, undefined, "passage", "problem"),
  step: maybe(fc.nat(3)),
  servable: fc.constantFrom(true, true, true, false),
});
const settings = fc.record({
  mode: fc.constantFrom("practice", "assessment"),
  policy: fc.constantFrom("thompson", "apme"),
  target_success: fc.constantFrom(0.05, 0.7, 0.98),
  stop: fc.record({ sd: maybe(fc.constant(0.5)), cut: maybe(fc.constant(1)), min_items: maybe(fc.constant(4)) }),
  max_exposure: fc.constantFrom(1, 0.5, 0.001),
  max_new_share: fc.constantFrom(0, 0.2, 1),
  quotas: fc.constantFrom<Record<string, number>>({}, { 0: 1, 1: 2 }, { 0: 0.3, 2: 0 }),
});
const request = fc.record({
  count: fc.constantFrom(1, 1, 7),
  candidates: maybe(fc.array(fc.nat(99), { maxLength: 60, size: "max" })),
  exclude: maybe(fc.array(fc.nat(99)).map((items) => new Set(items))),
  topics: maybe(fc.array(fc.nat(3), { minLength: 1 })),
  risk: maybe(fc.constantFrom("low", "high")),
  weakTopics: fc.boolean(),
});

test("in any bank, replies are finite, keep to the request, and never repeat an item in a test", () => {
  const bank = fc.array(item, { maxLength: 100, size: "max" });
  fc.assert(
    fc.property(bank, settings, fc.array(request, { maxLength: 15, size: "max" }), (items, given, requests) => {
      const { tutor, answer } = classroom(items, given);
      const seen = new Set<number>();
      for (const asked of requests) {
        const admits = (index: number) =>
          (asked.candidates?.includes(index) ?? items[index].servable) &&
          !asked.exclude?.has(index) &&
          (asked.topics?.some((topic) => items[index].topics.includes(topic)) ?? true);
        const reply = tutor.next(0, asked);
        expect(Number.isFinite(reply.ability.mean) && reply.ability.sd > 0).toBe(true);
        expect([reply.done, reply.reason !== undefined]).toEqual([reply.items.length === 0, reply.items.length === 0]);
        if (given.mode === "practice") {
          seen.clear();
          expect(reply.items).toHaveLength(Math.min(asked.count, [...items.keys()].filter(admits).length));
        }
        for (const { item: index, pCorrect } of reply.items) {
          expect([admits(index), seen.has(index), pCorrect >= 0 && pCorrect <= 1]).toEqual([true, false, true]);
          seen.add(index);
          answer(0, index, 0.5);
        }
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
