import * as z from "zod";
import { vectorSchema } from "../scaling.ts";

/** Nodes in depth-first order. A leaf has feature −1. Otherwise `value` is a threshold, and the left child is next. */
export const treeSchema = z
  .object({ feature: z.array(z.int().min(-1)).min(1), value: vectorSchema, right: z.array(z.int()) })
  .refine(
    ({ feature, value, right }) =>
      value.length === feature.length &&
      feature.every((split, node) => split < 0 || (right[node] > node + 1 && right[node] < feature.length)),
    "is not a tree",
  );
export type Tree = z.infer<typeof treeSchema>;

function treeValue({ feature, value, right }: Tree, row: Float32Array): number {
  let node = 0;
  while (feature[node] >= 0) node = row[feature[node]] <= value[node] ? node + 1 : right[node];
  return value[node];
}

export function sumOfTrees(trees: readonly Tree[], row: Float32Array): number {
  let sum = 0;
  for (const tree of trees) sum += treeValue(tree, row);
  return sum;
}
