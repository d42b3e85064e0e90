import { randomLcg, randomNormal } from "d3-random";
import { describe, expect, test } from "vitest";
import { mean } from "../../../src/maths/statistics.ts";
import { shuffled } from "../../../src/maths/random.ts";
import { itemFeatures } from "../../../src/coldstart/features/item-features.ts";
import { sdWithTraces } from "../../../src/coldstart/predictors/conditions.ts";
import type { Example } from "../../../src/coldstart/predictors/example.ts";
import { metricsOf } from "../../../src/coldstart/predictors/metrics.ts";
import { predictorSchema, type Predictor } from "../../../src/coldstart/predictors/model.ts";
import { predict } from "../../../src/coldstart/predictors/predict.ts";
import { STARTER } from "../../../src/coldstart/predictors/starter.ts";
import { trainPredictor } from "../../../src/coldstart/predictors/train.ts";
import { levelFor, solved, syntheticExamples, syntheticItems } from "../../support/synthetic-items.ts";

const examples = syntheticExamples(400, 1, 4);
const fresh = syntheticExamples(500, 2, 4);
const { model, outOfFold } = trainPredictor(examples);
const normal = randomNormal.source(randomLcg(3))();
const score = (predictor: Predictor, cases: Example[] = fresh, traces = 4) =>
  metricsOf(
    cases.map(({ features, target }) => {
      const { mean: centre, sd } = predict(predictor, { ...features, traces: features.traces.slice(0, traces) });
      return { target, mean: centre, sd };
    }),
  );

describe("the grouped ridge", () => {
  test("comes near the best that the simulation allows, and its out-of-fold skill says so", () => {
    // Four traces reveal 0.89 of the effort's 0.64, beside the topic's 0.16.
    expect(score(model).r2).toBeGreaterThan(0.73 - 0.07);
    expect(Math.abs(model.skill.r2 - score(model).r2)).toBeLessThan(0.07);
    expect(metricsOf(examples.map(({ target }, at) => ({ target, ...outOfFold[at]! }))).r2).toBeCloseTo(
      model.skill.r2,
      9,
    );
  });

  test.each([0, 1, 4])("intervals cover nine in ten with %i traces", (traces) => {
    expect(Math.abs(score(model, fresh, traces).coverage! - 0.9)).toBeLessThan(0.05);
  });

  test("the sd narrows with each trace, and stays level past those validated", () => {
    const sds = [0, 1, 2, 4, 9].map((traces) => sdWithTraces(model, traces));
    expect(sds).toEqual([0.92, 0.64, 0.57, 0.52, 0.52].map((sd) => expect.closeTo(sd, 0.8)));
    expect(sds).toEqual(sds.toSorted((a, b) => b - a));
    expect(model.conditions.at(-1)!.traces).toBe(4);
  });

  test("contributions add up to the prediction, and name the topic's direction", () => {
    const [first, second] = syntheticItems(1, 9).flatMap(({ item, labelled }) =>
      ["algebra", "counting"].map((topic) => predict(model, itemFeatures({ ...item, topics: [topic] }, labelled))),
    );
    const rest = ({ mean: centre, contributions }: typeof first) =>
      contributions.reduce((sum, { effect }) => sum - effect, centre);
    expect(rest(first)).toBeCloseTo(rest(second), 9);
    expect(first.contributions.find(({ group }) => group === "topics")!.effect).toBeGreaterThan(0.25);
    expect(second.contributions.find(({ group }) => group === "topics")!.effect).toBeLessThan(-0.25);
  });

  test("shuffled targets nearly always give no skill, and the mean", () => {
    const runs = Array.from({ length: 12 }, (_, seed) => {
      const some = examples.slice(0, 50);
      const targets = shuffled(
        some.map(({ target }) => target),
        randomLcg(seed),
      );
      return trainPredictor(
        some.map((one, at) => ({ ...one, target: targets[at] })),
        { fewerTraces: false },
      ).model;
    });
    expect(runs.filter(({ skill }) => skill.skilled).length).toBeLessThanOrEqual(1);
    const centre = mean(examples.slice(0, 50).map(({ target }) => target));
    expect(predict(runs[0], fresh[0].features)).toMatchObject({
      mean: expect.closeTo(centre, 9),
      level: null,
      warnings: ["no_skill"],
    });
  });

  test("copies of an item look like skill unless their group is held out with them", () => {
    const copies = examples.slice(0, 90).flatMap(({ features }, at) => {
      const target = normal();
      return [0, 1, 2].map(() => ({ features, target, group: `g${at}` }));
    });
    const skilled = (cases: Example[]) => trainPredictor(cases, { fewerTraces: false }).model.skill.skilled;
    expect(skilled(copies)).toBe(false);
    expect(skilled(copies.map(({ features, target }) => ({ features, target })))).toBe(true);
  });

  test("poorly measured targets count for less, and their error is not charged to the prediction", () => {
    const noisy = examples.slice(0, 260).map((one, at) => {
      const variance = at % 2 ? 400 : 0.3;
      return { ...one, target: one.target + Math.sqrt(variance) * normal(), variance };
    });
    const run = (cases: Example[]) => score(trainPredictor(cases, { fewerTraces: false }).model);
    const informed = run(noisy);
    expect(informed.r2).toBeGreaterThan(run(noisy.map(({ features, target }) => ({ features, target }))).r2 + 0.1);
    expect(Math.abs(informed.coverage! - 0.9)).toBeLessThan(0.07);
  });

  test("a capped sample takes the best measured", () => {
    const some = examples.slice(0, 80).map((one, at) => ({ ...one, variance: at % 2 }));
    const capped = trainPredictor(some, { maxItems: 40 });
    expect(capped.outOfFold.map(Boolean)).toEqual(some.map(({ variance }) => variance === 0));
  });

  test("an item that lacks the embedding is still predicted, with the wider sd that it earns", () => {
    const embedded = syntheticItems(120, 4, 0).map(({ item, difficulty }) => ({
      features: itemFeatures(item, [], Float32Array.of(difficulty + 0.3 * normal(), normal())),
      target: difficulty,
    }));
    const own = trainPredictor(embedded).model;
    const [full, bare] = [embedded[0].features, { ...embedded[0].features, embedding: undefined }].map((one) =>
      predict(own, one),
    );
    expect(full.sd).toBeLessThan(0.4);
    expect(bare.sd).toBeGreaterThan(0.8);
    expect(bare.warnings).toContain("no_embedding");
  });

  test.each([
    ["one item", examples.slice(0, 1)],
    ["equal targets", examples.slice(0, 30).map((one) => ({ ...one, target: 2 }))],
    ["one group", examples.slice(0, 30).map((one) => ({ ...one, group: "g" }))],
    ["identical items", examples.slice(0, 30).map((one) => ({ ...one, features: examples[0].features }))],
    ["no text", examples.slice(0, 30).map((one) => ({ ...one, features: itemFeatures({ id: "q" }, []) }))],
  ])("%s gives a valid model with no skill", (_, cases) => {
    for (const kind of ["grouped", "paper"] as const) {
      expect(predictorSchema.parse(trainPredictor(cases, { kind }).model).skill.skilled).toBe(false);
    }
  });
});

const levels = examples.slice(0, 300).map((one) => ({ ...one, target: levelFor(one.target) }));
const models = {
  grouped: trainPredictor(levels, { scale: "levels" }).model,
  paper: trainPredictor(levels, { scale: "levels", kind: "paper", learner: "boosted" }).model,
  starter: STARTER,
};

describe.each(Object.entries(models))("the %s predictor", (name, predictor) => {
  const [{ item }] = syntheticItems(1, 5);
  const from = (traces: Parameters<typeof itemFeatures>[1], stem = item.stem) =>
    predict(predictor, itemFeatures({ ...item, stem }, traces));

  test("is the same after a trip through its file", () => {
    const read = predictorSchema.parse(JSON.parse(JSON.stringify(predictor)));
    expect(predict(read, JSON.parse(JSON.stringify(fresh[0].features)))).toEqual(predict(predictor, fresh[0].features));
  });

  test("finds more working harder", () => {
    expect(from([solved(3)]).level).toBe("easy");
    expect(from([solved(name === "starter" ? 2000 : 30)]).level).toBe("hard");
  });

  test("an item with no traces is detected, and gets a wider sd", () => {
    expect(from([]).warnings).toEqual(["no_traces"]);
    expect(from([]).sd).toBeGreaterThan(from([solved(10)]).sd);
  });

  test("a cut-off trace is never read as a short, easy solution, but a long one still counts", () => {
    const cut = (steps: number) =>
      solved(steps, "A", { truncated: true, sentences: solved(steps).sentences.slice(0, -1) });
    expect(from([cut(2)])).toMatchObject({ mean: from([]).mean, sd: from([]).sd, warnings: ["truncated"] });
    expect(from([solved(30), cut(12)]).mean).toBeGreaterThanOrEqual(from([solved(30)]).mean);
    expect(from([cut(2000)]).mean).toBeGreaterThan(from([]).mean);
  });

  test("a picture that the solver cannot see is flagged, with a wider sd", () => {
    const { warnings, sd } = from([solved(10)], `In the diagram above, ${item.stem}`);
    expect(warnings).toContain("picture");
    expect(sd).toBeGreaterThan(predictor.baseline.sd);
  });

  test("an item with nothing to read gets the mean and no level", () => {
    expect(predict(predictor, itemFeatures({ id: "q" }, []))).toMatchObject({ ...predictor.baseline, level: null });
  });
});

describe.each([models.grouped, models.paper])("a trained $kind predictor", (predictor) => {
  const [{ item }] = syntheticItems(1, 5);
  const from = (trace?: ReturnType<typeof solved>) => predict(predictor, itemFeatures(item, trace ? [trace] : []));

  test("falls back when the traces are another model's, or the same model's with thinking off", () => {
    const quiet = solved(5, "A", { sentences: solved(5).sentences.map((one) => ({ ...one, part: "answer" })) });
    for (const trace of [solved(60, "A", { model: "solver-2" }), quiet]) {
      expect(from(trace)).toMatchObject({ mean: from().mean, sd: from().sd, warnings: ["unknown_solver"] });
    }
    expect(from(solved(20, "A", { model: "Lab/Solver-1" }))).toEqual(from(solved(20)));
  });

  test("widens the sd when another solver writes under the known name", () => {
    const musing = "Hmm, perhaps (although considerable uncertainty remains) this could be otherwise; however, wait.";
    const sentences = solved(10).sentences.map((one) => (one.episode === "implement" ? { ...one, text: musing } : one));
    expect(from(solved(10, "A", { sentences })).warnings).toEqual(["unfamiliar"]);
    expect(from(solved(10)).warnings).toEqual([]);
    const foreign = itemFeatures({ id: "q", stem: musing.repeat(9) }, [solved(10, "A", { sentences })]);
    expect(predict(predictor, foreign)).toMatchObject({ mean: predictor.baseline.mean, level: null });
  });

  test("widens the sd for an item from another subject", () => {
    const passage = "Notwithstanding considerable scholarly disagreement, the epistolary tradition flourished; ".repeat(
      9,
    );
    const options = ["It qualifies a claim.", "It anticipates an objection."].map((text, at) => ({
      key: "AB"[at],
      text,
    }));
    const { warnings, sd } = predict(predictor, itemFeatures({ ...item, passage, options }, [solved(10)]));
    expect(warnings).toContain("unfamiliar");
    expect(sd).toBeGreaterThan(predictor.baseline.sd);
  });
});

test("a damaged model file is refused", () => {
  const damaged = (predictor: Predictor, change: (file: any) => unknown) => {
    const file = structuredClone(predictor);
    change(file);
    return predictorSchema.safeParse(file).success;
  };
  expect(damaged(model, (file) => (file.version = 2))).toBe(false);
  expect(damaged(model, (file) => file.text.terms[0].body.weights.pop())).toBe(false);
  expect(damaged(model, (file) => (file.conditions[0].sd = 0))).toBe(false);
  expect(damaged(models.paper, (file) => file.recipe.learner.trees[0][1].right.fill(0))).toBe(false);
});
