/** Which feature groups a predictor leans on, measured on held-out items. */
import { mean } from "../../maths/statistics.ts";
import { shuffled, type Random } from "../../maths/random.ts";
import { conditionFor, groupedScore, levelOf } from "../predictors/conditions.ts";
import type { Example } from "../predictors/example.ts";
import { availableIn, inputOf } from "../predictors/grouped/groups.ts";
import { metricsOf, type Metrics } from "../predictors/metrics.ts";
import type { PredictorOf } from "../predictors/model.ts";
import { learnerOutput } from "../predictors/paper/learner.ts";
import { columnsOf, groupShapley, recipeRow, type Recipe } from "../predictors/paper/recipe.ts";
import { predict } from "../predictors/predict.ts";
import { usableTraces } from "../predictors/solvers.ts";
import type { Guess } from "./cross-validate.ts";

export interface Importance {
  group: string;
  /** What is lost when the group's features are shuffled among the items. */
  r2_drop: number;
  accuracy_drop: number | null;
  /** The mean absolute Shapley value, on the targets' scale. */
  shap: number;
}

/** A held-out item in the eyes of its fold's model. */
export interface Probe {
  target: number;
  shapley: Record<string, number>;
  /** The prediction with these groups' features taken from another item of the fold, given by its place in the fold. */
  swapped(groups: readonly string[], donor: number): Guess;
}

const REPEATS = 5;

export function groupedProbes(model: PredictorOf<"grouped">, test: readonly Example[]): Probe[] {
  const scores = test.map(({ features }) => {
    const input = inputOf(model, features, usableTraces(model.solvers, features.traces));
    const condition = conditionFor(model, availableIn(input));
    return condition ? groupedScore(model, condition, input) : { effects: {}, meanAt: () => model.baseline.mean };
  });
  return test.map(({ features, target }, item) => ({
    target,
    shapley: Object.fromEntries(predict(model, features).contributions.map(({ group, effect }) => [group, effect])),
    swapped(groups, donor) {
      const { effects, meanAt } = scores[item];
      const from = (group: string): Record<string, number> => scores[groups.includes(group) ? donor : item].effects;
      const value = meanAt(Object.keys(effects).reduce((sum, group) => sum + (from(group)[group] ?? 0), 0));
      return { mean: value, level: model.scale === "levels" ? levelOf(model.cuts, value) : undefined };
    },
  }));
}

export function paperProbes(recipe: Recipe, test: readonly Example[]): Probe[] {
  const rows = test.map(({ features }) => recipeRow(recipe, features));
  return test.map(({ target }, item) => ({
    target,
    shapley: groupShapley(recipe, rows[item]),
    swapped(groups, donor) {
      const row = rows[item].slice();
      for (const { name, from, to } of columnsOf(recipe.layout)) {
        if (groups.includes(name)) row.set(rows[donor].subarray(from, to), from);
      }
      return learnerOutput(recipe.learner, row);
    },
  }));
}

/** Each group's importance, and that of episodes and transitions together. Most important first. */
export function importances(folds: readonly Probe[][], random: Random): Importance[] {
  const probes = folds.flat();
  const names = [...new Set(probes.flatMap(({ shapley }) => Object.keys(shapley)))];
  const score = (groups: string[]): Metrics =>
    metricsOf(
      folds.flatMap((fold) => {
        const donors = shuffled(fold.keys(), random);
        return fold.map((probe, at) => ({ target: probe.target, ...probe.swapped(groups, donors[at]) }));
      }),
    );
  const intact = score([]);
  const together = names.includes("episodes") && names.includes("transitions") ? [["episodes", "transitions"]] : [];
  return [...names.map((name) => [name]), ...together]
    .map((groups) => {
      const runs = Array.from({ length: REPEATS }, () => score(groups));
      return {
        group: groups.join(" + "),
        r2_drop: intact.r2 - mean(runs.map(({ r2 }) => r2)),
        accuracy_drop: intact.accuracy === null ? null : intact.accuracy - mean(runs.map(({ accuracy }) => accuracy!)),
        shap: mean(
          probes.map(({ shapley }) => Math.abs(groups.reduce((sum, group) => sum + (shapley[group] ?? 0), 0))),
        ),
      };
    })
    .sort((a, b) => b.r2_drop - a.r2_drop);
}
