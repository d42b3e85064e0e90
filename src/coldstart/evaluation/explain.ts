import { mean } from "../../maths/statistics.ts";
import type { Random } from "../../maths/random.ts";
import { PROCESS_NAMES } from "../features/process.ts";
import type { Example } from "../predictors/example.ts";
import { learnerOutput } from "../predictors/paper/learner.ts";
import { columnsOf, fitRecipe, recipeRow, type Recipe } from "../predictors/paper/recipe.ts";
import { fitScaling } from "../predictors/design.ts";
import { trainPredictor, type TrainOptions } from "../predictors/train.ts";
import { splits, type Folded } from "./cross-validate.ts";
import { groupedProbes, importances, paperProbes, type Importance, type Probe } from "./importance.ts";

export interface Explanation {
  /** Empty where the grouped ridge has no skill to explain. */
  grouped: Importance[];
  paper: Importance[];
  /** The mean change in the paper's prediction when a process feature rises by its training sd. Largest first. */
  marginal_effects: { feature: string; effect: number }[];
}

function marginalEffects(recipe: Recipe, training: readonly Example[], test: readonly Example[]): number[] | undefined {
  const first = columnsOf(recipe.layout).find(({ name }) => name === "length")?.from;
  if (first === undefined) return undefined;
  const { sd } = fitScaling(training.map(({ features }) => recipeRow(recipe, features)));
  const rows = test.map(({ features }) => recipeRow(recipe, features));
  const average = (column: number, shift: number): number =>
    mean(rows.map((row) => learnerOutput(recipe.learner, row.with(column, row[column] + shift)).mean));
  const before = average(first, 0);
  return PROCESS_NAMES.map((_, at) => average(first + at, sd[first + at]) - before);
}

/** Fits both predictors in each fold, and probes them on its held-out items. */
export function explain(
  examples: readonly Folded[],
  options: TrainOptions,
  random: Random,
  onFold?: () => void,
): Explanation {
  const grouped: Probe[][] = [];
  const paper: Probe[][] = [];
  const effects: number[][] = [];
  for (const { training, test } of splits(examples)) {
    const { model } = trainPredictor(training, { ...options, kind: "grouped", fewerTraces: false });
    if (model.kind === "grouped") grouped.push(groupedProbes(model, test));
    const { recipe } = fitRecipe(training, options.scale === "levels", { learner: options.learner ?? "boosted" });
    paper.push(paperProbes(recipe, test));
    const own = marginalEffects(recipe, training, test);
    if (own) effects.push(own);
    onFold?.();
  }
  return {
    grouped: importances(grouped, random),
    paper: importances(paper, random),
    marginal_effects: (effects.length > 0 ? PROCESS_NAMES : [])
      .map((feature, at) => ({ feature, effect: mean(effects.map((own) => own[at])) }))
      .sort((a, b) => b.effect - a.effect),
  };
}
