import fc from "fast-check";
import { expect, test } from "vitest";
import { BankModel } from "../../src/calibration/bank-model.ts";
import { SUMS_WIDTH } from "../../src/calibration/hyperparameters.ts";
import { BARE_ITEM } from "../../src/calibration/bank/item-spec.ts";
import { EVIDENCE_WIDTH, evidenceView } from "../../src/calibration/evidence.ts";
import { STATE_WIDTH } from "../../src/calibration/item-state.ts";
import { ROW_WIDTH } from "../../src/calibration/item-table.ts";
import {
  abilityOn,
  MEMORY_WIDTH,
  newLearner,
  observe,
  overallAbility,
  topicAbility,
} from "../../src/calibration/learner.ts";
import { LocalBank } from "../../src/simulation/local-bank.ts";
import { expectNear, simulatedClass } from "./simulated-class.ts";

function restored(model: BankModel, mode = model.values.mode) {
  const copy = new BankModel(mode, JSON.parse(JSON.stringify(model.save())));
  for (let item = 0; item < model.table.size; item++) {
    copy.specify(item, BARE_ITEM);
    copy.setState(item, model.states, item * STATE_WIDTH);
  }
  do copy.refresh();
  while (!copy.settled);
  return copy;
}

test("a bank restored from JSON and its states describes every item as before", () => {
  const { bank, teach, ids } = simulatedClass({ mean: 1 });
  teach(200, 20, (item) => ({ timeMs: 5000 + 100 * item }));
  const copy = restored(bank.model);
  for (const item of ids) {
    expect(copy.describe(item)).toEqual(bank.model.describe(item));
    expectNear(copy.table.difficulty(item), bank.table.difficulty(item), 0.003);
  }
});

test("a change of mode keeps the scale", () => {
  const { bank, teach } = simulatedClass({ mean: 1 });
  teach(200, 20);
  expect(restored(bank.model, "assessment").describe(0).difficulty).toEqual(bank.model.describe(0).difficulty);
});

test("a corrected key drops the old evidence at once, takes regraded rows, and ignores late old ones", () => {
  const model = new BankModel("practice");
  model.specify(0, BARE_ITEM);
  const wrong = new Float64Array(10 * EVIDENCE_WIDTH);
  const observation = { item: 0, score: 0, marks: 0, timeMs: NaN, at: NaN, option: 1, keyRevision: 0 };
  const sums = new Float64Array(SUMS_WIDTH);
  for (let offset = 0; offset < wrong.length; offset += EVIDENCE_WIDTH)
    observe(
      newLearner(model.values),
      new Float64Array(MEMORY_WIDTH),
      observation,
      model.table,
      model.values,
      sums,
      wrong,
      offset,
    );
  model.fold(wrong);
  const before = model.describe(0).difficulty.mean;
  expect(before).toBeGreaterThan(1);

  model.specify(0, { ...BARE_ITEM, keyRevision: 1 });
  expect(model.describe(0)).toMatchObject({ responses: 0, evidence: null });
  const right = wrong.slice();
  for (let offset = 0; offset < right.length; offset += EVIDENCE_WIDTH)
    Object.assign(evidenceView().seek(right, offset), { score: 1, marks: 1, keyRevision: 1 });
  model.fold(right);
  model.fold(wrong);
  expect(model.describe(0)).toMatchObject({ responses: 10, difficulty: { mean: expect.closeTo(-before) } });
});

test("one refresh of a large bank does only part of the work", () => {
  const model = new BankModel("practice");
  for (let item = 0; item < 20_000; item++) model.specify(item, BARE_ITEM);
  const first = model.refresh();
  expect(first.length).toBeLessThan(10_000);
  const moved = new Set(first);
  while (!model.settled) for (const item of model.refresh()) moved.add(item);
  expect(moved.size).toBe(20_000);
});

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
