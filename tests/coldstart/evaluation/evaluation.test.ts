import { randomLcg, randomNormal } from "d3-random";
import { expect, test } from "vitest";
import { mean } from "../../../src/maths/statistics.ts";
import { audit } from "../../../src/coldstart/evaluation/audit.ts";
import { assignFolds, holdOut } from "../../../src/coldstart/evaluation/cross-validate.ts";
import { trialsFor } from "../../../src/coldstart/evaluation/trials.ts";
import { itemFeatures } from "../../../src/coldstart/features/item-features.ts";
import { learnerOutput } from "../../../src/coldstart/predictors/paper/learner.ts";
import { fitRecipe, groupShapley, recipeRow } from "../../../src/coldstart/predictors/paper/recipe.ts";
import { solved, syntheticExamples } from "../../support/synthetic-items.ts";

test("named folds are kept, and a group is never split", () => {
  const items = [{ fold: 3 }, { fold: 7 }, { fold: 7, group: "p" }, { fold: 3, group: "p" }, { group: "p" }];
  expect(assignFolds(items, 5)).toEqual([3, 7, 7, 7, 7]);
  const dealt = assignFolds(
    Array.from({ length: 30 }, (_, at) => ({ group: `g${at % 10}` })),
    5,
  );
  expect(dealt.slice(0, 10)).toEqual(dealt.slice(10, 20));
  expect(dealt.filter((fold) => fold === 4)).toHaveLength(6);
  expect(() => assignFolds([{ group: "p" }, { group: "p" }], 5)).toThrow("one fold");
});

test("a method never trains on the fold that it is scored on", () => {
  const examples = syntheticExamples(12, 1).map((one, at) => ({ ...one, fold: at % 3 }));
  const scored = [0, 1, 2].flatMap((fold) =>
    holdOut(
      examples,
      (training) => (items) =>
        items.map((features) => ({
          mean: training.some((one) => one.features === features) ? -1 : training.length,
        })),
      fold,
    ),
  );
  expect(scored.map((one) => one.mean)).toEqual(examples.map(() => 8));
});

test("the rollout control sets repeats against as many profiles, and only where there are repeats", () => {
  const rollouts = (profiles: string[]) => {
    const features = itemFeatures(
      { id: "q", stem: "Why?" },
      profiles.map((profile) => solved(1, "A", { profile })),
    );
    return trialsFor([{ features, target: 0 }], { scale: "numbers", ablations: ["rollouts"] })
      .filter(({ section }) => section === "rollouts")
      .map(({ keep }) => keep!(features.traces).map(({ profile }) => profile));
  };
  expect(rollouts(["direct", "direct", "direct", "weak"])).toEqual([
    ["direct"],
    ["direct", "direct"],
    ["direct", "weak"],
  ]);
  expect(rollouts(["direct", "weak", "strong"])).toEqual([]);
});

test("Shapley values sum to the prediction's distance from the background's", () => {
  const examples = syntheticExamples(60, 2);
  const { recipe } = fitRecipe(examples, false, { learner: "boosted" });
  const row = recipeRow(recipe, examples[1].features);
  const output = (values: ArrayLike<number>) => learnerOutput(recipe.learner, Float32Array.from(values)).mean;
  const total = Object.values(groupShapley(recipe, row)).reduce((sum, value) => sum + value);
  expect(total).toBeCloseTo(output(row) - mean(recipe.background.map(output)), 9);
});

test("an audit finds a planted feature, and nothing in noise although the forest fits it", () => {
  const normal = randomNormal.source(randomLcg(4))();
  const run = (strength: number) => {
    const rows = Array.from({ length: 100 }, (_, at) => {
      const row = Float32Array.from({ length: 12 }, normal);
      return { row, target: strength * row[6] + normal(), fold: at % 5 };
    });
    return audit(rows, 30, randomLcg(5));
  };
  const [planted, noise] = [run(1.5), run(0)];
  expect(planted.correlations.filter(({ significant }) => significant).map(({ feature }) => feature)).toEqual([
    "negation_count",
  ]);
  expect(planted).toMatchObject({ verdict: "useful", permutation_p: 1 / 31 });
  expect(noise.verdict).toBe("none");
  expect(noise.training.r2).toBeGreaterThan(0.4);
});
