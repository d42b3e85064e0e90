/** The predictors that are compared, and the baselines beside them. */
import { mean } from "../../maths/statistics.ts";
import { levelSchema } from "../../records/item.ts";
import type { ItemFeatures } from "../features/item-features.ts";
import { tokenCount } from "../features/process.ts";
import { levelOf } from "../predictors/conditions.ts";
import { fitLinear, linearScores } from "../predictors/linear.ts";
import type { Predictor } from "../predictors/model.ts";
import { learnerOutput } from "../predictors/paper/learner.ts";
import { fitRecipe, recipeRow, type RecipeOptions } from "../predictors/paper/recipe.ts";
import { predictAll } from "../predictors/predict.ts";
import { cutsOf, trainPredictor, type TrainOptions } from "../predictors/train.ts";
import type { Guess, Method } from "./cross-validate.ts";

type Scale = Predictor["scale"];

/** The training mean, and the commonest level. */
export function meanMethod(scale: Scale): Method {
  return (training) => {
    const targets = training.map(({ target }) => target);
    const counts = [0, 1, 2].map((level) => targets.filter((target) => target === level).length);
    const guess = { mean: mean(targets), level: scale === "levels" ? counts.indexOf(Math.max(...counts)) : undefined };
    return (items) => items.map(() => guess);
  };
}

/** A line through the mean log length of an item's traces. */
export function lengthMethod(scale: Scale): Method {
  const rowOf = ({ traces }: ItemFeatures): Float32Array =>
    Float32Array.of(mean(traces.map(tokenCount).map(Math.log1p)));
  return (training) => {
    const fallback = meanMethod(scale)(training);
    const traced = training.filter(({ features }) => features.traces.length > 0);
    if (traced.length === 0) return fallback;
    const rows = traced.map(({ features }) => rowOf(features));
    const targets = Float64Array.from(traced, ({ target }) => target);
    const line = fitLinear({ rows, targets: [targets], weights: targets.map(() => 1) }, 1);
    const cuts = cutsOf(
      scale,
      [...targets],
      rows.map((row) => linearScores(line, row)[0]),
    );
    return (items) =>
      items.map((features) => {
        if (features.traces.length === 0) return fallback([features])[0];
        const [score] = linearScores(line, rowOf(features));
        return { mean: score, level: scale === "levels" ? levelOf(cuts, score) : undefined };
      });
  };
}

export function paperMethod(scale: Scale, options: RecipeOptions): Method {
  return (training) => {
    const { recipe } = fitRecipe(training, scale === "levels", options);
    return (items) => items.map((features) => learnerOutput(recipe.learner, recipeRow(recipe, features)));
  };
}

/** What `predict` says. Where it names no level, the one nearest its mean is scored. */
export function guessesOf(model: Predictor, items: readonly ItemFeatures[]): Guess[] {
  return predictAll(model, items).map(({ mean: centre, sd, level }) => {
    const index = level === null ? Math.round(centre) : levelSchema.options.indexOf(level);
    return { mean: centre, sd, level: model.scale === "levels" ? index : undefined };
  });
}

export function groupedMethod(scale: Scale, options: TrainOptions): Method {
  return (training) => {
    const { model } = trainPredictor(training, { ...options, scale, kind: "grouped", fewerTraces: false });
    return (items) => guessesOf(model, items);
  };
}
