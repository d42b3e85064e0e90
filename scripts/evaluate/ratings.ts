/** What ratings add on the SAT sets, on day one and after training: npx tsx scripts/evaluate/ratings.ts DATA */
import { randomLcg } from "d3-random";
import { table, type Cell } from "../../src/cli/table.ts";
import { runTrial, type Folded, type TrialResult } from "../../src/coldstart/evaluation/cross-validate.ts";
import { groupedMethod } from "../../src/coldstart/evaluation/methods.ts";
import type { ItemFeatures } from "../../src/coldstart/features/item-features.ts";
import { fixedShuffle } from "../../src/coldstart/predictors/example.ts";
import { predictAll } from "../../src/coldstart/predictors/predict.ts";
import { STARTER } from "../../src/coldstart/predictors/starter.ts";
import { spearman } from "../../src/maths/statistics.ts";
import { loadSat, SAT_SETS } from "./cold-start/sat.ts";

const MODEL = "gpt-4.1";
const FEW = 150;
const random = randomLcg(0.5);
const dayOne: Cell[][] = [];
const trained: Cell[][] = [];

const changed = (examples: Folded[], change: (features: ItemFeatures) => Partial<ItemFeatures>): Folded[] =>
  examples.map((one) => ({ ...one, features: { ...one.features, ...change(one.features) } }));

function fiveFold(examples: Folded[], size = Infinity): TrialResult {
  const method = groupedMethod("levels", { maxItems: 3000 });
  return runTrial(examples, {
    section: "",
    name: "",
    method: (training) => method(fixedShuffle(training).slice(0, size)),
  });
}

for (const name of SAT_SETS) {
  const all = await loadSat(process.argv[2] ?? "DATA", name);
  const own = changed(all, ({ traces, ratings }) => ({
    traces: traces.filter(({ model }) => model === MODEL),
    ratings: ratings?.filter(({ by }) => by === MODEL),
  }));
  const rank = (examples: Folded[]): number =>
    spearman(
      predictAll(
        STARTER,
        examples.map(({ features }) => features),
      ).map(({ mean }) => mean),
      examples.map(({ target }) => target),
    );
  const unrated = (examples: Folded[]): Folded[] => changed(examples, () => ({ ratings: undefined }));
  dayOne.push([
    name,
    rank(unrated(own)),
    rank(changed(own, () => ({ traces: [] }))),
    rank(own),
    rank(own.filter(({ fold }) => fold >= 3)),
  ]);

  const withDice = (examples: Folded[]): Folded[] =>
    changed(examples, ({ ratings = [] }) => ({
      ratings: [...ratings, { by: "dice", value: Math.floor(3 * random()) }],
    }));
  const runs = {
    "no ratings": () => fiveFold(unrated(all)),
    "a useless rater alone": () => fiveFold(withDice(unrated(all))),
    "six raters": () => fiveFold(all),
    "six and a useless one": () => fiveFold(withDice(all)),
    [`${FEW} items, no ratings`]: () => fiveFold(unrated(all), FEW),
    [`${FEW} items, a useless rater`]: () => fiveFold(withDice(unrated(all)), FEW),
  };
  for (const [run, result] of Object.entries(runs)) {
    const { accuracy, r2, coverage } = result();
    trained.push([name, run, accuracy, r2, coverage]);
  }
}
console.log(
  table([`the starter's Spearman, from ${MODEL}'s`, "trace", "rating", "both", "both, folds 3 and 4"], dayOne),
);
console.log(`\n${table(["set", "trained with", "accuracy", "R²", "90% coverage"], trained)}`);
