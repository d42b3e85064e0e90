import { randomLcg, randomNormal } from "d3-random";
import { expect, test } from "vitest";
import type { Example } from "../../../src/coldstart/predictors/example.ts";
import { metricsOf } from "../../../src/coldstart/predictors/metrics.ts";
import { predictorSchema, type Predictor } from "../../../src/coldstart/predictors/model.ts";
import { predict, predictAll } from "../../../src/coldstart/predictors/predict.ts";
import { STARTER } from "../../../src/coldstart/predictors/starter.ts";
import { trainPredictor } from "../../../src/coldstart/predictors/train.ts";
import { syntheticExamples } from "../../support/synthetic-items.ts";

const normal = randomNormal.source(randomLcg(0.7))();
const RATERS: Record<string, (difficulty: number) => number> = {
  teacher: (difficulty) => 500 + 100 * (difficulty + 0.5 * normal()),
  dice: () => normal(),
  constant: () => 3,
};
const rated = (examples: Example[], ...names: string[]) =>
  examples.map(({ features, target }) => ({
    target,
    features: { ...features, ratings: names.map((by) => ({ by, value: RATERS[by](target) })) },
  }));
function score(model: Predictor, examples: Example[]) {
  const predictions = predictAll(
    model,
    examples.map(({ features }) => features),
  );
  return metricsOf(predictions.map(({ mean, sd }, at) => ({ mean, sd, target: examples[at].target })));
}

const [training, fresh] = [syntheticExamples(260, 1, 1), syntheticExamples(400, 2, 1)];
const plain = score(trainPredictor(training).model, fresh);
const { model } = trainPredictor(rated(training, "teacher", "dice", "constant"));

test("a good rater adds to the traces, on any scale", () => {
  // The teacher alone explains 1 / (1 + 0.5²) of the variance.
  const { r2, coverage } = score(model, rated(fresh, "teacher", "dice", "constant"));
  expect(r2).toBeGreaterThan(0.8);
  expect(coverage).toBeCloseTo(0.9, 1);
});

test("useless raters cost next to nothing", () => {
  const useless = trainPredictor(rated(training, "dice", "constant")).model;
  expect(score(useless, rated(fresh, "dice", "constant")).r2).toBeGreaterThan(plain.r2 - 0.01);
});

test("an item without the good rating gets the wider sd that it earns", () => {
  expect(score(model, rated(fresh, "dice")).coverage).toBeCloseTo(0.9, 1);
  const stranger = { ...fresh[0].features, ratings: [{ by: "stranger", value: 1e6 }] };
  expect(predict(model, stranger)).toEqual({ ...predict(model, fresh[0].features), warnings: ["unknown_rater"] });
});

test("the starter learns a rater's scale from the items that come together, and needs no trace", () => {
  const both = rated(fresh, "teacher");
  const untraced = both.map((one) => ({ ...one, features: { ...one.features, traces: [] } }));
  expect(score(STARTER, untraced).spearman).toBeGreaterThan(0.85);
  expect(score(STARTER, both).spearman).toBeGreaterThan(score(STARTER, fresh).spearman! + 0.1);
});

test("a model file from before ratings and reach still predicts", () => {
  const file = JSON.parse(JSON.stringify(trainPredictor(training.slice(0, 100)).model), (key, value) =>
    ["raters", "reach", "rated", "stretch_variance", "words"].includes(key) ? undefined : value,
  );
  expect(score(predictorSchema.parse(file), fresh).r2).toBeGreaterThan(0.4);
});
