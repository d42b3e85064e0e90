/** Epi2Diff as published: an embedding and the 83 process features, averaged over traces, into one of three learners. */
import * as z from "zod";
import { mean } from "../../../maths/statistics.ts";
import type { LearnerName } from "../../choices.ts";
import type { ItemFeatures, TraceFeatures } from "../../features/item-features.ts";
import { packedLength, rounded, unpack } from "../../features/packing.ts";
import {
  episodeShares,
  lengths,
  meanVector,
  TRANSITION_VARIANTS,
  transitions,
  type TransitionVariant,
} from "../../features/process.ts";
import { vectorSchema, type Design } from "../design.ts";
import { dealFolds, type Example } from "../example.ts";
import { chooseCandidate, fitLearner, learnerOutput, learnerSchema, subset } from "./learner.ts";

export const PAPER_GROUPS = ["embedding", "length", "episodes", "transitions"] as const;
export type PaperGroup = (typeof PAPER_GROUPS)[number];

const layoutSchema = z.object({
  groups: z.array(z.object({ name: z.enum(PAPER_GROUPS), width: z.int().min(1).max(8192) })).max(PAPER_GROUPS.length),
  transitions: z.array(z.enum(TRANSITION_VARIANTS)).min(1).max(TRANSITION_VARIANTS.length),
});
type Layout = z.infer<typeof layoutSchema>;

export const recipeSchema = z
  .object({
    layout: layoutSchema,
    learner: learnerSchema,
    /** The mean training row, which stands in for what an item lacks. */
    average: vectorSchema,
    /** Some training rows, to measure each group's contribution against. */
    background: z.array(vectorSchema).min(1).max(64),
  })
  .refine(({ layout, learner, average, background }) => {
    const width = layout.groups.reduce((sum, group) => sum + group.width, 0);
    const rows = [average, ...background, ...(learner.name === "linear" ? [learner.linear.scaling.mean] : [])];
    return rows.every((row) => row.length === width);
  }, "its rows do not match its layout");
export type Recipe = z.infer<typeof recipeSchema>;

export interface RecipeOptions {
  groups?: readonly string[];
  transitions?: TransitionVariant[];
  /** Skips the choice on validation. */
  learner?: LearnerName;
}

const BACKGROUND = 16;
const FOLDS = 5;

function groupValues(
  name: PaperGroup,
  variants: TransitionVariant[],
  features: ItemFeatures,
): Float32Array | undefined {
  if (name === "embedding") return features.embedding && unpack(features.embedding);
  const read = (trace: TraceFeatures): number[] => {
    if (name === "length") return lengths(trace);
    if (name === "episodes") return [...trace.effort, ...episodeShares(trace)];
    return variants.flatMap((variant) => transitions(trace, variant));
  };
  return features.traces.length > 0 ? meanVector(features.traces.map(read)) : undefined;
}

/** The columns of each group, as [from, to). */
export function columnsOf({ groups }: Layout): { name: PaperGroup; from: number; to: number }[] {
  let to = 0;
  return groups.map(({ name, width }) => ({ name, from: to, to: (to += width) }));
}

export function recipeRow(
  { layout, average }: Pick<Recipe, "layout" | "average">,
  features: ItemFeatures,
): Float32Array {
  const row = Float32Array.from(average);
  for (const { name, from, to } of columnsOf(layout)) {
    const values = groupValues(name, layout.transitions, features);
    if (values?.length === to - from) row.set(values, from);
  }
  return row;
}

/** Whether the item has all that the recipe reads. */
export function recipeApplies({ layout }: Recipe, { embedding, traces }: ItemFeatures): boolean {
  return layout.groups.every(({ name, width }) =>
    name === "embedding" ? embedding !== undefined && packedLength(embedding) === width : traces.length > 0,
  );
}

/** Fits the recipe. `heldOut` refits the chosen learner in five folds, for each example's out-of-fold output. */
export function fitRecipe(
  examples: readonly Example[],
  levels: boolean,
  options: RecipeOptions = {},
): { recipe: Recipe; heldOut: () => ReturnType<typeof learnerOutput>[] } {
  const layout: Layout = { groups: [], transitions: options.transitions ?? ["count"] };
  const average: number[] = [];
  for (const name of PAPER_GROUPS.filter((group) => options.groups?.includes(group) ?? true)) {
    const found = examples.flatMap(({ features }) => groupValues(name, layout.transitions, features) ?? []);
    if (found.length === 0) continue;
    layout.groups.push({ name, width: found[0].length });
    average.push(...rounded(meanVector(found.filter((values) => values.length === found[0].length))));
  }
  const meanWeight = mean(examples.map(({ weight = 1 }) => weight));
  const design: Design = {
    rows: examples.map(({ features }) => recipeRow({ layout, average }, features)),
    targets: levels
      ? [0, 1, 2].map((level) => Float64Array.from(examples, ({ target }) => Number(target === level)))
      : [Float64Array.from(examples, ({ target }) => target)],
    weights: Float64Array.from(examples, ({ weight = 1 }) => weight / meanWeight),
  };
  const folds = dealFolds(examples, FOLDS);
  const candidate = chooseCandidate(design, (item) => folds[item] === FOLDS - 1, options.learner);
  const step = Math.ceil(examples.length / BACKGROUND);
  const background = design.rows.filter((_, item) => item % step === 0).map(rounded);
  return {
    recipe: { layout, learner: fitLearner(design, candidate), average, background },
    heldOut() {
      const learners = Array.from({ length: FOLDS }, (_, fold) =>
        fitLearner(
          subset(design, (item) => folds[item] !== fold),
          candidate,
        ),
      );
      return design.rows.map((row, item) => learnerOutput(learners[folds[item]], row));
    },
  };
}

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
