import { expect, test } from "vitest";
import { itemFeatures } from "../../../src/coldstart/features/item-features.ts";
import type { Example } from "../../../src/coldstart/predictors/example.ts";
import { metricsOf } from "../../../src/coldstart/predictors/metrics.ts";
import { predict, predictAll } from "../../../src/coldstart/predictors/predict.ts";
import { trainPredictor, type TrainOptions } from "../../../src/coldstart/predictors/train.ts";
import { priorFor } from "../../../src/coldstart/priors/prior.ts";
import { retrain } from "../../../src/coldstart/priors/retrain.ts";
import { levelFor, syntheticExamples, syntheticItems } from "../../support/synthetic-items.ts";
import { templatedCourse } from "../../support/templated-course.ts";

function cover(training: Example[], rest: Example[], options: TrainOptions = {}) {
  const predictions = predictAll(
    trainPredictor(training, options).model,
    rest.map(({ features }) => features),
  );
  return metricsOf(predictions.map(({ mean, sd }, at) => ({ mean, sd, target: rest[at].target }))).coverage!;
}

test.each(["templates", "numbers", "nothing"] as const)(
  "a course's first third does not vouch for the rest: %s",
  (wording) => {
    const examples = templatedCourse(wording).course.map(({ item, difficulty }) => ({
      features: itemFeatures(item, []),
      target: difficulty,
    }));
    expect(cover(examples.slice(0, 40), examples.slice(40), { fileOrder: true })).toBeGreaterThan(0.8);
  },
);

test("a training file that is sorted by difficulty, or in no order, is not taken for a course", () => {
  const examples = templatedCourse("nothing", { mixed: true }).course.map(({ item, difficulty }) => ({
    features: itemFeatures(item, []),
    target: difficulty,
  }));
  const training = examples.slice(0, 60);
  for (const file of [training, training.toSorted((a, b) => a.target - b.target)]) {
    const { model } = trainPredictor(file, { fileOrder: true });
    const rest = examples.slice(60).map(({ features }) => features);
    for (const { sd } of predictAll(model, rest)) expect(sd).toBeLessThan(1.25 * model.baseline.sd);
  }
});

test("items that each look ordinary show together that they are harder than the training items", () => {
  const draws = [1, 2, 3].map((seed) => syntheticExamples(300, seed).sort((a, b) => a.target - b.target));
  for (const draw of draws) expect(cover(draw.slice(0, 100), draw.slice(100))).toBeGreaterThan(0.75);
  const [examples] = draws;
  const levels = examples.map((one) => ({ ...one, target: levelFor(one.target) }));
  const [easy, others] = [levels.filter(({ target }) => target === 0), levels.filter(({ target }) => target > 0)];
  expect(cover(easy, others, { scale: "levels" })).toBeGreaterThan(0.8);
});

test("a new topic gets the error that held-out topics had", () => {
  const { normal } = templatedCourse("nothing");
  const effects = Array.from({ length: 12 }, () => 2 * normal());
  const items = syntheticItems(144, 2, 0).map(({ item }, at) => ({ ...item, topics: [`topic ${at % 12}`] }));
  const { model } = trainPredictor(
    items.map((item, at) => ({ features: itemFeatures(item, []), target: effects[at % 12] + 0.3 * normal() })),
  );
  const [known, unknown] = ["topic 0", "another"].map((topic) =>
    predict(model, itemFeatures({ ...items[0], topics: [topic] }, [])),
  );
  expect(known.sd).toBeLessThan(0.5);
  expect(unknown.sd / model.baseline.sd).toBeCloseTo(1.1, 0.4);
  expect(unknown.warnings).toEqual(["unfamiliar"]);
});

test("where the text says nothing, a trend along the course widens the priors of later items", () => {
  const items = templatedCourse("nothing").course.map(({ item, difficulty }, at) => ({
    item: at,
    id: item.id,
    record: { features: itemFeatures(item, []) },
    measured: at < 40 ? { mean: difficulty, sd: 0.2 } : null,
  }));
  const bank = { mean: -1.7, sd: 0.5 };
  const predictors = { uploaded: null, learned: retrain(items, null, bank).learned, bank };
  const [trained, next, last] = [10, 50, 119].map((at) => priorFor(predictors, items[at].record, at));
  expect(trained.prior).toBeNull();
  expect(next.prior!.sd).toBeLessThan(1.6);
  expect(last).toMatchObject({ prior: { sd: 2.5 }, validated: false });
});

test("an item like the training items keeps its sd, although it comes among far ones", () => {
  const examples = templatedCourse("templates").course.map(({ item, difficulty }) => ({
    features: itemFeatures(item, []),
    target: difficulty,
  }));
  const { model } = trainPredictor(examples.slice(0, 40).filter((_, at) => at !== 10));
  const [near, far] = predictAll(
    model,
    [examples[10], ...examples.slice(40)].map(({ features }) => features),
  );
  expect(near.sd).toBeLessThan(1.25 * predict(model, examples[10].features).sd);
  expect(far.sd).toBeGreaterThan(4 * near.sd);
});
