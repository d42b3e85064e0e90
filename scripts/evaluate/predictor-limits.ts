/**
 * The default predictor at its limits: few items, shuffled labels, and a subject that it was not trained on.
 * Usage: npx tsx scripts/evaluate/predictor-limits.ts DATA
 */
import { join } from "node:path";
import { randomLcg } from "d3-random";
import { mean } from "../../src/maths/statistics.ts";
import { shuffled } from "../../src/maths/random.ts";
import { loadFolded } from "../../src/cli/predictors/load.ts";
import { table, type Cell } from "../../src/cli/table.ts";
import { splits, type Folded } from "../../src/coldstart/evaluation/cross-validate.ts";
import { guessesOf } from "../../src/coldstart/evaluation/methods.ts";
import { metricsOf, type Metrics } from "../../src/coldstart/predictors/metrics.ts";
import type { Predictor } from "../../src/coldstart/predictors/model.ts";
import { trainPredictor } from "../../src/coldstart/predictors/train.ts";

const DRAWS_PER_FOLD = 4;
const random = randomLcg(0.5);
const load = async (name: string): Promise<Folded[]> =>
  (await loadFolded(join(process.argv[2] ?? "DATA", `items/${name}.jsonl.gz`), { maxItems: Infinity, folds: 5 }))
    .examples;
const sets = { "sat-math": await load("sat-math"), "sat-reading": await load("sat-reading") };

const train = (examples: Folded[], fewerTraces = false): Predictor =>
  trainPredictor(examples, { scale: "levels", fewerTraces }).model;
const score = (model: Predictor, test: Folded[]): Metrics & { skilled: boolean } => ({
  skilled: model.skill.skilled,
  ...metricsOf(
    guessesOf(
      model,
      test.map(({ features }) => features),
    ).map((guess, at) => ({ target: test[at].target, ...guess })),
  ),
});
const rowOf = (name: string, runs: ReturnType<typeof score>[]): Cell[] => [
  name,
  `${runs.filter(({ skilled }) => skilled).length} of ${runs.length}`,
  mean(runs.map(({ r2 }) => r2)),
  Math.min(...runs.map(({ r2 }) => r2)),
  mean(runs.map(({ coverage }) => coverage!)),
];

function withShuffledLabels(examples: Folded[]): Folded[] {
  const targets = shuffled(
    examples.map(({ target }) => target),
    random,
  );
  return examples.map((example, at) => ({ ...example, target: targets[at] }));
}

const rows = Object.entries(sets).flatMap(([name, examples]) => {
  const draws = splits(examples).flatMap(({ training, test }) =>
    Array.from({ length: DRAWS_PER_FOLD }, () => ({ few: shuffled(training, random).slice(0, 60), test })),
  );
  const [{ training, test }] = splits(examples);
  const other = Object.values(sets).find((set) => set !== examples)!;
  return [
    rowOf(
      `${name}, 60 items`,
      draws.map(({ few, test: own }) => score(train(few), own)),
    ),
    rowOf(
      `${name}, 60 shuffled`,
      draws.map(({ few, test: own }) => score(train(withShuffledLabels(few)), own)),
    ),
    rowOf(`${name}, four folds shuffled`, [score(train(withShuffledLabels(training)), test)]),
    rowOf(`${name}, on the other subject`, [score(train(training, true), other)]),
  ];
});
console.log(table(["trained on", "claims skill", "mean R²", "lowest R²", "90% coverage"], rows));
