import { randomLcg } from "d3-random";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fit, fitSteps } from "../../src/calibration/batch/fit.ts";
import { flagFit } from "../../src/calibration/batch/flags.ts";
import { analyseItems } from "../../src/calibration/batch/item-analysis.ts";
import { mean } from "../../src/maths/statistics.ts";
import { simulatedLog } from "../../src/simulation/simulated-log.ts";

const simulate = (design, seed = 1) => simulatedLog(design, randomLcg(seed));
const parametersOf = (fitted, items) =>
  Array.from({ length: items }, (_, j) => fitted.item(j)).map((item) => ({
    a: item.discrimination.mean,
    b: item.difficulty.mean,
    c: item.guessing.mean,
  }));

/** The marginal log likelihood, straight from its definition on a fine fixed grid. */
function plainLogLikelihood({ learner, item, score, learners }, parameters) {
  const thetas = Array.from({ length: 321 }, (_, node) => node / 20 - 8);
  const logs = Array.from({ length: learners }, () => thetas.map((theta) => -(theta ** 2) / 2));
  score.forEach((x, row) => {
    const { a, b, c } = parameters[item[row]];
    thetas.forEach((theta, node) => {
      const wrong = (1 - c) / (1 + Math.exp(a * (theta - b)));
      logs[learner[row]][node] += x * Math.log1p(-wrong) + (1 - x) * Math.log(wrong);
    });
  });
  return (
    learners *
    mean(logs.map((row) => Math.log(row.reduce((sum, log) => sum + Math.exp(log), 0) / 20 / Math.sqrt(2 * Math.PI))))
  );
}

test.each([
  ["2pl", { learners: 20, items: 400 }],
  ["2pl", { learners: 200, items: 30, length: 6 }],
  ["3pl", { learners: 100, items: 20, guessing: 0.2 }],
] as const)("the %s likelihood with partial credit matches plain quadrature: %j", (model, design) => {
  const { columns } = simulate(design);
  for (let row = 0; row < columns.score.length; row += 7) columns.score[row] = 0.25;
  const fitted = fit(columns, { model });
  expect(fitted.logLikelihood).toBeCloseTo(plainLogLikelihood(columns, parametersOf(fitted, design.items)), 2);
});

test.each([
  ["1pl", { learners: 1000, items: 200, length: 40, slopeSpread: 0 }],
  ["2pl", { learners: 2000, items: 3000, length: 40 }],
  ["3pl", { learners: 1000, items: 100, length: 40, guessing: 0.2 }],
] as const)("%s intervals hold about nine in ten true difficulties and abilities", (model, design) => {
  const holds = (belief, truth) => Number(Math.abs(belief.mean - truth) < 1.645 * belief.sd);
  // One fit's items share its error of scale, so coverage shows only over several.
  const coverages = [1, 2, 3, 4].map((seed) => {
    const { columns, items, abilities } = simulate(design, seed);
    const fitted = fit(columns, { model });
    expect(fitted.converged).toBe(true);
    return [
      mean(items.map(({ b }, j) => holds(fitted.item(j).difficulty, b))),
      mean(abilities.map((truth, i) => holds(fitted.ability(i), truth))),
    ];
  });
  for (const kind of [0, 1]) expect(mean(coverages.map((pair) => pair[kind]))).toBeCloseTo(0.9, 1);
});

test.each(["1pl", "2pl"] as const)("anchors put the other %s items and a stronger group on their scale", (model) => {
  const { columns, items } = simulate({
    learners: 4000,
    items: 40,
    abilityMean: 1,
    abilitySd: 1.4,
    slopeSpread: model === "1pl" ? 0 : 0.3,
  });
  const fitted = fit(columns, { model, fixed: new Map(items.slice(0, 8).entries()) });
  const found = parametersOf(fitted, 40);
  expect(found.slice(0, 8)).toEqual(items.slice(0, 8));
  expect(mean(found.map(({ b }, j) => Math.abs(b - items[j].b)))).toBeLessThan(0.08);
  expect(fitted.population).toEqual({ mean: expect.closeTo(1, 1), sd: expect.closeTo(1.4, 1) });
});

test("a known guessing floor is kept, and stops hard items from seeming easy", () => {
  const { columns, items } = simulate({ learners: 2000, items: 20, guessing: 0.25 });
  const found = parametersOf(fit(columns, { guessing: items.map(({ c }) => c) }), 20);
  expect(found[0].c).toBe(0.25);
  expect(Math.abs(mean(found.map(({ b }, j) => b - items[j].b)))).toBeLessThan(0.1);
});

test("broken items get modest difficulties and flags, and sound ones fit", () => {
  const { columns, abilities } = simulate({ learners: 1500, items: 30, slopeSpread: 0.1 });
  const random = randomLcg(2);
  const broken = [() => 1, () => 0, () => random() < 0.8, (ability) => random() < 1 / (1 + Math.exp(ability))];
  columns.item.forEach((item, row) => {
    if (item < 4) columns.score[row] = Number(broken[item](abilities[columns.learner[row]]));
  });
  const fitted = fit(columns);
  const found = parametersOf(fitted, 30);
  const flags = found.flatMap((_, j) => flagFit(fitted.item(j), 1).map(({ kind }) => kind));
  expect(flags).toEqual(["all_correct", "all_wrong", "low_discrimination", "mis_keyed"]);
  expect(Math.max(...found.map(({ b }) => Math.abs(b)))).toBeLessThan(7);
  const analyses = analyseItems(fitted, found);
  expect(analyses.flatMap(({ gap }, j) => (gap > 0.1 ? [j] : []))).toEqual([3]);
  expect(mean(analyses.slice(4).map(({ infit }) => infit))).toBeCloseTo(1, 1);
});

test.each([
  ["first", 0],
  ["last", 0.5],
  ["mean", 0.5],
] as const)("repeats count as one response: the %s", (repeats, meanScore) => {
  const columns = {
    learner: new Int32Array(3),
    item: new Int32Array(3),
    score: Float32Array.of(0, 1, 0.5),
    learners: 1,
    items: 1,
  };
  expect(fit(columns, { repeats }).item(0)).toMatchObject({ learners: 1, meanScore });
});

test("a pass over a long log takes many steps", () => {
  const counts = new Map();
  for (const { iterations } of fitSteps(simulate({ learners: 10_000, items: 60 }).columns))
    counts.set(iterations, (counts.get(iterations) ?? 0) + 1);
  expect(Math.min(...counts.values())).toBeGreaterThanOrEqual(5);
});

test("any small log gives finite estimates", () => {
  const response = fc.tuple(fc.nat(5), fc.nat(4), fc.constantFrom(0, 0, 1, 1, 0.3));
  const model = fc.constantFrom("1pl", "2pl", "3pl");
  const anchor = fc.option(
    fc.record({ a: fc.constantFrom(0.01, 1, 20), b: fc.integer({ min: -100, max: 100 }), c: fc.constantFrom(0, 0.95) }),
  );
  const property = fc.property(
    fc.array(response, { minLength: 1, maxLength: 30 }),
    model,
    fc.boolean(),
    anchor,
    (rows, model, priors, anchor) => {
      const [learner, item] = [0, 1].map((column) => Int32Array.from(rows, (row) => row[column]));
      const columns = { learner, item, score: Float32Array.from(rows, (row) => row[2]), learners: 6, items: 5 };
      const fitted = fit(columns, { model, priors, fixed: new Map(anchor ? [[0, anchor]] : []) });
      const beliefs = rows.flatMap(([i, j]) => [
        fitted.ability(i),
        fitted.item(j).difficulty,
        fitted.item(j).discrimination,
      ]);
      expect([fitted.logLikelihood, ...beliefs.flatMap(Object.values)].every(Number.isFinite)).toBe(true);
      if (priors && !anchor) expect(fitted.converged).toBe(true);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});
