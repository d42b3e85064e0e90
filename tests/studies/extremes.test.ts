import fc from "fast-check";
import { expect, test } from "vitest";
import { STATE_WIDTH } from "../../src/calibration/item-state.ts";
import { ROW_WIDTH } from "../../src/calibration/item-table.ts";
import { abilityOn, overallAbility, topicAbility } from "../../src/calibration/learner.ts";
import { LocalBank } from "../../src/simulation/local-bank.ts";

test("no input that the schemas allow gives NaN, an infinity or a certain forecast", () => {
  const between = (min: number, max: number) =>
    fc.oneof(fc.constantFrom(min, max), fc.double({ min, max, noNaN: true }));
  const maybe = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined, freq: 2 });
  const spec = fc.record({
    prior: maybe(fc.record({ mean: between(-100, 100), sd: between(0.001, 100) })),
    parameters: maybe(fc.record({ a: maybe(between(0.01, 20)), b: between(-100, 100), c: maybe(between(0, 0.95)) })),
    options: fc.integer({ min: 0, max: 26 }),
    keyOption: fc.integer({ min: -1, max: 25 }),
    topics: fc.uniqueArray(fc.nat(4), { maxLength: 3 }),
  });
  const run = fc.record({
    learner: fc.nat(3),
    item: fc.nat(3),
    score: between(0, 1),
    marks: between(0, 2e6),
    timeMs: fc.oneof(fc.double(), between(1, 1e5)),
    at: fc.oneof(fc.constant(NaN), between(-6e13, 2.5e14)),
    option: fc.integer({ min: -1, max: 40 }),
    times: fc.constantFrom(1, 1, 1, 5, 60),
    crowd: fc.boolean(),
  });
  const numbersIn = (value: any): number[] =>
    typeof value === "number"
      ? [value]
      : value && typeof value === "object"
        ? Object.values(value).flatMap(numbersIn)
        : [];
  fc.assert(
    fc.property(
      fc.array(spec, { minLength: 4, maxLength: 4 }),
      fc.array(run, { maxLength: 40, size: "max" }),
      fc.constantFrom("practice", "assessment"),
      fc.constantFrom(1, 200),
      (specs, runs, mode, lag) => {
        const bank = new LocalBank(mode, lag);
        specs.forEach((given, item) => bank.specify(item, given));
        for (const { learner, times, crowd, ...response } of runs) {
          for (let turn = 0; turn < times; turn++) bank.respond(crowd ? learner + turn : learner, response);
          const p = bank.predict(learner, response.item, response.at);
          expect(p > 0 && p < 1).toBe(true);
        }
        bank.flush();
        const { table, values, model } = bank;
        const figures = [0, 1, 2, 3].map((id) => [
          model.describe(id),
          overallAbility(bank.learner(id), values),
          topicAbility(bank.learner(id), id, values),
          abilityOn(bank.learner(id), bank.memory(id, id), id, table, values, NaN),
        ]);
        const all = numbersIn([
          figures,
          model.save(),
          table.rows.slice(0, 4 * ROW_WIDTH),
          model.states.slice(0, 4 * STATE_WIDTH),
        ]);
        expect(all.filter((value) => !Number.isFinite(value))).toEqual([]);
      },
    ),
    { seed: 7, endOnFailure: true, numRuns: Number(process.env.RUNS ?? 200) },
  );
});
