import { expect, test } from "vitest";
import { BankModel } from "../../src/calibration/bank-model.ts";
import { SUMS_WIDTH } from "../../src/calibration/hyperparameters.ts";
import { BARE_ITEM } from "../../src/calibration/bank/item-spec.ts";
import { EVIDENCE_WIDTH, evidenceView } from "../../src/calibration/evidence.ts";
import { STATE_WIDTH } from "../../src/calibration/item-state.ts";
import { MEMORY_WIDTH, newLearner, observe } from "../../src/calibration/learner.ts";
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
