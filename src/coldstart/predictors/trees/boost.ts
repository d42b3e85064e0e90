import { weightedMean } from "../../../maths/statistics.ts";
import type { Design } from "../design.ts";
import { softmax } from "../softmax.ts";
import { binFeatures } from "./bins.ts";
import { Grower } from "./grower.ts";
import type { Tree } from "./tree.ts";

export const BOOSTING = { rounds: 150, rate: 0.06, depth: 4, leafWeight: 1, penalty: 1, bins: 64 };

/** Gradient boosting with Newton steps: squared error for one output, softmax for several. Gives each output's trees. */
export function boost({ rows, targets, weights }: Design, options = BOOSTING): Tree[][] {
  const grower = new Grower(binFeatures(rows, options.bins), options);
  const classes = targets.length > 1;
  const starts = targets
    .map((column) => weightedMean(column, weights))
    .map((at) => (classes ? Math.log(at + 1e-6) : at));
  const trees = starts.map((start): Tree[] => [{ feature: [-1], value: [start], right: [0] }]);
  const scores = rows.map(() => [...starts]);
  const [pulls, curvatures] = [0, 0].map(() => new Float64Array(rows.length));
  for (let round = 0; round < options.rounds; round++) {
    const expected = classes ? scores.map((own) => softmax([...own])) : scores;
    targets.forEach((column, output) => {
      for (let row = 0; row < rows.length; row++) {
        const p = expected[row][output];
        pulls[row] = weights[row] * (column[row] - p);
        curvatures[row] = weights[row] * (classes ? Math.max(2 * p * (1 - p), 1e-6) : 1);
      }
      trees[output].push(grower.grow(pulls, curvatures));
      for (let row = 0; row < rows.length; row++) scores[row][output] += grower.fitted[row];
    });
  }
  return trees;
}
