import { randomLcg, randomNormal } from "d3-random";
import { expect, test } from "vitest";
import { Feature } from "../../src/calibration/forecast/features.ts";
import { EVIDENCE_WIDTH } from "../../src/calibration/evidence.ts";
import { FEATURES, initialValues, SUMS_WIDTH } from "../../src/calibration/hyperparameters.ts";
import {
  MEMORY_WIDTH,
  newLearner,
  observe,
  packLearner,
  predict,
  unpackLearner,
} from "../../src/calibration/learner.ts";
import { logistic } from "../../src/maths/logistic.ts";
import { mean } from "../../src/maths/statistics.ts";
import { addObservation, regressionOn, regressionWidth } from "../../src/maths/streamed-regression.ts";
import { LocalBank } from "../../src/simulation/local-bank.ts";

const ITEMS = 30;

interface Turn {
  /** How many answers the learner has given, and the score of the latest. */
  turn: number;
  last: number;
  item: number;
  paused: boolean;
  /** A standard normal trait of the learner, apart from their ability. */
  trait: number;
}

/** The log loss that the features save on the last third of a log in which `habit` adds to each logit. */
function lossSaved(habit: (turn: Turn) => number): number {
  const random = randomLcg(0.27);
  const normal = randomNormal.source(random)();
  const bank = new LocalBank("assessment", 20);
  const difficulties = Array.from({ length: ITEMS }, (_, item) => (bank.specify(item), normal()));
  const saved: number[] = [];
  for (let learner = 0; learner < 600; learner++) {
    const [ability, trait] = [normal(), normal()];
    for (let turn = 0, last = 0.5, at = 1e9; turn < ITEMS; turn++) {
      const [item, paused] = [(learner + 7 * turn) % ITEMS, random() < 0.3];
      at += paused ? 1_800_000 : 20_000;
      last = Number(random() < logistic(ability - difficulties[item] + habit({ turn, last, item, paused, trait })));
      const bare = { ...bank.values, featureWeights: bank.values.featureWeights.map(() => 0) };
      const [withFeatures, without] = [bank.values, bare].map((values) => {
        const p = predict(bank.learner(learner), new Float64Array(MEMORY_WIDTH), item, bank.table, values, at);
        return -Math.log(last ? p : 1 - p);
      });
      if (learner >= 400) saved.push(without - withFeatures);
      bank.respond(learner, { item, score: last, at });
    }
  }
  return mean(saved);
}

test.each<[string, (turn: Turn) => number]>([
  ["a pause costs a logit and a half", ({ paused }) => (paused ? -1.5 : 0)],
  ["some items lean on the answer before", ({ item, last }) => (item % 2 ? 4 * (last - 0.5) : 0)],
  ["a second ability parts the items in two", ({ item, trait }) => (item % 2 ? trait : -trait)],
])("the forecast learns what the response model cannot: %s", (_, habit) => {
  expect(lossSaved(habit)).toBeGreaterThan(0.015);
});

test("the features cost next to nothing where the response model is the whole truth", () => {
  expect(Math.abs(lossSaved(() => 0))).toBeLessThan(0.003);
});

test("the weights move the forecast and no belief, and a response gives the forecast that stood before it", () => {
  expect(Feature.traitLoading + 1).toBe(FEATURES);
  const bank = new LocalBank("practice");
  for (let item = 0; item < 6; item++) bank.specify(item, { topics: [item % 2] });
  const { table } = bank;
  const [plain, weighted] = [0, 0.1].map((weight) => {
    const values = { ...initialValues("practice"), featureWeights: Array.from({ length: FEATURES }, () => weight) };
    const [learner, rows] = [newLearner(values), new Float64Array(6 * EVIDENCE_WIDTH)];
    const forecasts = [1, 0, 0, 1, 1, 0].map((score, item) => {
      const response = { item, score, marks: score, timeMs: 9000, at: 1e9 + 1e7 * item, option: -1, keyRevision: 0 };
      const [memory, sums] = [new Float64Array(MEMORY_WIDTH), new Float64Array(SUMS_WIDTH)];
      const before = predict(learner, memory, item, table, values, response.at);
      expect(observe(learner, memory, response, table, values, sums, rows, item * EVIDENCE_WIDTH)).toBe(before);
      return before;
    });
    expect(unpackLearner(packLearner(learner), values)).toEqual(learner);
    return { forecasts, learner, rows };
  });
  expect(weighted.learner).toEqual(plain.learner);
  expect(weighted.rows).toEqual(plain.rows);
  expect(weighted.forecasts[5]).toBeGreaterThan(plain.forecasts[5] + 0.05);
});

test("a regression's sums can be cut down to some of its features", () => {
  const sumsOf = (features: number[]) => {
    const sums = new Float64Array(regressionWidth(features.length));
    addObservation(sums, 0, Float64Array.from(features), [0, 0, 0, 0], 0.5, 0.25);
    return [...sums];
  };
  expect(regressionOn(sumsOf([1, 2, 3, 5]), [0, 3, -1, 1])).toEqual(sumsOf([1, 5, 0, 2]));
});
