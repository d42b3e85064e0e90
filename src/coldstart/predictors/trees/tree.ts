/** A regression tree, and the binned features from which one is grown. */
import * as z from "zod";
import { vectorSchema } from "../design.ts";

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

/** Features cut into at most `bins` quantile bins each. */
export interface Binned {
  rows: number;
  bins: number;
  /** Column by column: the bin of row r in feature f is at `f * rows + r`. */
  codes: Uint8Array;
  /** For each feature, the largest value of every bin but the last. */
  edges: number[][];
}

export function binFeatures(rows: readonly Float32Array[], bins: number): Binned {
  const count = rows.length;
  const codes = new Uint8Array(count * rows[0].length);
  const column = new Float32Array(count);
  const edges = Array.from(rows[0], (_, feature) => {
    for (let row = 0; row < count; row++) column[row] = rows[row][feature];
    const sorted = column.toSorted();
    const cuts: number[] = [];
    for (let at = 1, start = 0; at < count && cuts.length < bins - 1; at++) {
      if (sorted[at] === sorted[at - 1] || at - start < (count - start) / (bins - cuts.length)) continue;
      cuts.push((sorted[at - 1] + sorted[at]) / 2);
      start = at;
    }
    // A feature that is nearly always at its largest value would otherwise get no cut at all.
    const top = sorted.indexOf(sorted[count - 1]);
    if (top > 0 && cuts.length < bins - 1 && !(cuts[cuts.length - 1] > sorted[top - 1])) {
      cuts.push((sorted[top - 1] + sorted[top]) / 2);
    }
    for (let row = 0; row < count; row++) {
      let low = 0;
      for (let high = cuts.length; low < high;) {
        const middle = (low + high) >> 1;
        if (column[row] <= cuts[middle]) high = middle;
        else low = middle + 1;
      }
      codes[feature * count + row] = low;
    }
    return cuts;
  });
  return { rows: count, bins, codes, edges };
}
