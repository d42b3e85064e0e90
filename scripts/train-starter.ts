/** Fits models/starter-predictor.json on MATH-500 alone. Usage: npx tsx scripts/train-starter.ts DATA */
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { mean, sd } from "../src/maths/statistics.ts";
import { loadFeatures } from "../src/cli/predictors/load.ts";
import { packagePath } from "../src/cli/package-path.ts";
import { readItemFile } from "../src/cli/read-file.ts";
import { FEATURES_VERSION } from "../src/coldstart/features/item-features.ts";
import { rounded } from "../src/coldstart/features/packing.ts";
import { meanVector } from "../src/coldstart/features/process.ts";
import type { Example } from "../src/coldstart/predictors/example.ts";
import { fitLinear, linearScores, type Linear } from "../src/coldstart/predictors/linear.ts";
import { metricsOf } from "../src/coldstart/predictors/metrics.ts";
import { MODEL_FORMAT, MODEL_VERSION, predictorSchema, type Predictor } from "../src/coldstart/predictors/model.ts";
import { effortRow } from "../src/coldstart/predictors/starter-formula.ts";
import { trainedOn } from "../src/coldstart/predictors/train.ts";

/** The sd of three equally common levels. */
const LEVEL_SD = Math.sqrt(2 / 3);
/** What is kept of each coefficient, as other subjects and solvers will follow it less closely. */
const TRANSFER = 0.7;
/** A third of a normal distribution lies beyond this many sds. */
const THIRD = 0.4307;

const file = await readItemFile(join(process.argv[2] ?? "DATA", "items/math500.jsonl.gz"));
const items = file.items.filter(({ traces }) => traces?.length);
const labels = items.map(({ label }) => Number(label));
const targets = labels.map((label) => (label - mean(labels)) / sd(labels));

// What a reasoning model writes after its thinking stands in for the solution of a model that does not think aloud.
const solutions = items.map((item) => ({
  ...item,
  traces: item.traces!.map((trace) => ({ ...trace, text: trace.text.split("</think>").at(-1)! })),
}));
const [thinking, solution] = [await loadFeatures(items, false), await loadFeatures(solutions, false)].map((all) =>
  all.map((features, at): Example => ({ features, target: targets[at] })),
);

/** One row a trace, as a bank starts from one. The penalty is heavy, so that the correlated columns share the weight. */
function fit(examples: Example[]): Linear {
  const rows = examples.flatMap(({ features }) => features.traces.map(effortRow));
  const column = Float64Array.from(examples.flatMap(({ features, target }) => features.traces.map(() => target)));
  return fitLinear({ rows, targets: [column], weights: column.map(() => 1) }, rows.length / 2);
}

const leaveOneOut = (examples: Example[]): number[] =>
  examples.map(
    ({ features }, at) => linearScores(fit(examples.toSpliced(at, 1)), meanVector(features.traces.map(effortRow)))[0],
  );

const onScale = (score: number): number => 1 + LEVEL_SD * score;
const [skill, solutionSkill] = [thinking, solution].map((examples) =>
  metricsOf(leaveOneOut(examples).map((score, at) => ({ mean: onScale(score), target: onScale(targets[at]) }))),
);
const shrunk = ({ scaling, weights }: Linear): Linear => ({
  scaling,
  weights: [rounded(weights[0].map((w) => w * TRANSFER))],
});
const [easy, hard, wide, baselineSd] = rounded([
  onScale(-THIRD),
  onScale(THIRD),
  LEVEL_SD * Math.sqrt(1 - TRANSFER ** 2 * Math.min(skill.r2, solutionSkill.r2)),
  LEVEL_SD,
]);
const model: Predictor = {
  format: MODEL_FORMAT,
  version: MODEL_VERSION,
  features_version: FEATURES_VERSION,
  kind: "starter",
  scale: "levels",
  trained_on: trainedOn(thinking, "MATH-500"),
  baseline: { mean: 1, sd: baselineSd },
  range: [0, 2],
  cuts: [easy, hard],
  skill: { skilled: true, ...skill },
  conditions: [
    {
      traces: 1,
      embedding: false,
      rated: false,
      items: items.length,
      sd: wide,
      stretch_variance: 0,
      text: 0,
      traced: 1,
      curve: null,
    },
  ],
  raters: [],
  formulas: { thinking: shrunk(fit(thinking)), solution: shrunk(fit(solution)) },
};
await writeFile(
  packagePath("models/starter-predictor.json"),
  `${JSON.stringify(predictorSchema.parse(model), null, 2)}\n`,
);
for (const [name, { r2, spearman }] of Object.entries({ thinking: skill, solution: solutionSkill })) {
  console.log(`${name}: leave-one-out R² ${r2.toFixed(2)}, Spearman ${spearman?.toFixed(2)}, on ${items.length} items`);
}
