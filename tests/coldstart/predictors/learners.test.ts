import { randomLcg, randomNormal } from "d3-random";
import { inverse, Matrix, solve } from "ml-matrix";
import { expect, test } from "vitest";
import { fitLinear, linearScores } from "../../../src/coldstart/predictors/linear.ts";
import { metricsOf } from "../../../src/coldstart/predictors/metrics.ts";
import { chooseCandidate, fitLearner, learnerOutput } from "../../../src/coldstart/predictors/paper/learner.ts";
import { standardise } from "../../../src/coldstart/predictors/design.ts";
import { entry, invert } from "../../../src/coldstart/predictors/symmetric.ts";
import { boost, BOOSTING } from "../../../src/coldstart/predictors/trees/ensembles.ts";
import { sumOfTrees } from "../../../src/coldstart/predictors/trees/tree.ts";

const normal = randomNormal.source(randomLcg(1))();
const draw = (count: number, width: number) =>
  Array.from({ length: count }, () => Float32Array.from({ length: width }, normal));
const designOf = (rows: Float32Array[], ...reads: ((row: Float32Array, at: number) => number)[]) => ({
  rows,
  targets: reads.map((read) => Float64Array.from(rows, read)),
  weights: new Float64Array(rows.length).fill(1),
});

test.each([1, 2, 5, 8, 23])("the inverse at size %i agrees with ml-matrix", (size) => {
  const root = new Matrix(draw(size, size + 3));
  const matrix = root.mmul(root.transpose());
  const packed = Float64Array.from(matrix.to2DArray().flatMap((row, at) => row.slice(0, at + 1)));
  invert(packed, size);
  inverse(matrix)
    .to2DArray()
    .forEach((row, i) => row.forEach((value, j) => expect(packed[entry(i, j)]).toBeCloseTo(value, 8)));
});

test("ridge agrees with the normal equations", () => {
  const design = designOf(draw(80, 5), (row) => 3 + row[0] - 2 * row[1] + normal());
  const fitted = fitLinear(design, 10);
  const x = new Matrix(design.rows.map((row) => [...standardise(row, fitted.scaling), 1]));
  const exact = solve(
    x
      .transpose()
      .mmul(x)
      .add(Matrix.diag([10, 10, 10, 10, 10, 0])),
    x.transpose().mmul(Matrix.columnVector([...design.targets[0]])),
  );
  exact.to1DArray().forEach((weight, at) => expect(fitted.weights[0][at]).toBeCloseTo(weight, 2));
});

test("logistic regression recovers the odds that made its data", () => {
  const [rows, random] = [draw(3000, 2), randomLcg(2)];
  const outcomes = rows.map((row) => Number(random() < 1 / (1 + Math.exp(-1.5 * row[0]))));
  const [no, yes] = linearScores(
    fitLinear(
      designOf(
        rows,
        (_, at) => 1 - outcomes[at],
        (_, at) => outcomes[at],
      ),
      1,
    ),
    [1, 0],
  );
  expect(Math.abs(yes - no - 1.5)).toBeLessThan(0.2);
});

test("one boosted stump has the split and leaves worked by hand", () => {
  const rows = [1, 2, 3, 4].map((x) => Float32Array.of(7, x));
  const [trees] = boost(
    designOf(rows, (row) => (row[1] > 3 ? 8 : 0)),
    { ...BOOSTING, rounds: 1, rate: 1, depth: 1 },
  );
  // About the mean of 2, the leaves are −6/(3 + 1) and 6/(1 + 1).
  expect(rows.map((row) => sumOfTrees(trees, row))).toEqual(
    [0.5, 0.5, 0.5, 5].map((value) => expect.closeTo(value, 4)),
  );
});

test.each(["forest", "boosted"] as const)("%s trees learn what no line can, as numbers and as classes", (name) => {
  const [rows, fresh] = [draw(500, 5), draw(300, 5)];
  const truth = (row: Float32Array) => Math.min(2, Math.floor(1.5 * Math.abs(row[0])));
  const numbers = fitLearner(designOf(rows, truth), { name });
  const classes = fitLearner(
    designOf(rows, ...[0, 1, 2].map((level) => (row: Float32Array) => Number(truth(row) === level))),
    { name },
  );
  const score = (learner: typeof numbers) =>
    metricsOf(fresh.map((row) => ({ target: truth(row), ...learnerOutput(learner, row) })));
  expect(score(numbers).r2).toBeGreaterThan(0.8);
  expect(score(classes).accuracy).toBeGreaterThan(0.9);
});

test("validation chooses a line for a line, and trees for a bend", () => {
  const rows = draw(400, 6);
  const choose = (read: (row: Float32Array) => number) =>
    chooseCandidate(designOf(rows, read), (at) => at % 5 === 0).name;
  expect(choose((row) => row.reduce((sum, value) => sum + value))).toBe("linear");
  expect(choose((row) => Math.abs(row[0]))).not.toBe("linear");
});

test("metrics match a calculation by hand", () => {
  const scored = [0, 0, 1, 2].map((target, at) => ({
    target,
    mean: [0, 1, 1, 2][at],
    level: [0, 1, 1, 2][at],
    sd: 0.5,
  }));
  expect(metricsOf(scored)).toEqual({
    r2: expect.closeTo(1 - 1 / 2.75, 9),
    rmse: 0.5,
    mae: 0.25,
    spearman: expect.closeTo(3.75 / 4.5, 9),
    accuracy: 0.75,
    macro_f1: expect.closeTo(7 / 9, 9),
    coverage: 0.75,
  });
});
