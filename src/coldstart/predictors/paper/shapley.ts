import { mean } from "../../../maths/statistics.ts";
import { learnerOutput } from "./learner.ts";
import { columnsOf, type Recipe } from "./recipe.ts";

const factorial = (n: number): number => (n > 1 ? n * factorial(n - 1) : 1);

/**
 * Each feature group's exact Shapley value (interventional SHAP). A coalition is worth the mean output over the
 * background rows, with the coalition's columns taken from `row`.
 */
export function groupShapley({ layout, learner, background }: Recipe, row: Float32Array): Record<string, number> {
  const groups = columnsOf(layout);
  const members = (coalition: number): typeof groups => groups.filter((_, at) => coalition & (1 << at));
  const others = background.map((other) => Float32Array.from(other));
  const worth = Array.from({ length: 1 << groups.length }, (_, coalition) =>
    mean(
      others.map((other) => {
        const mixed = other.slice();
        for (const { from, to } of members(coalition)) mixed.set(row.subarray(from, to), from);
        return learnerOutput(learner, mixed).mean;
      }),
    ),
  );
  const valueOf = (bit: number): number =>
    worth.reduce((sum, without, coalition) => {
      if (coalition & bit) return sum;
      const size = members(coalition).length;
      const orders = (factorial(size) * factorial(groups.length - size - 1)) / factorial(groups.length);
      return sum + orders * (worth[coalition | bit] - without);
    }, 0);
  return Object.fromEntries(groups.map(({ name }, at) => [name, valueOf(1 << at)]));
}
