/** Gradient boosting and random forests. */
import type { Random } from "../../../maths/random.ts";
import { weightedMean } from "../../../maths/statistics.ts";
import { softmax, type Design } from "../design.ts";
import { binFeatures, type Tree } from "./tree.ts";
import { Grower } from "./grower.ts";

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
  const [gradients, hessians] = [0, 0].map(() => new Float64Array(rows.length));
  for (let round = 0; round < options.rounds; round++) {
    const expected = classes ? scores.map((own) => softmax([...own])) : scores;
    targets.forEach((column, output) => {
      for (let row = 0; row < rows.length; row++) {
        const p = expected[row][output];
        gradients[row] = weights[row] * (column[row] - p);
        hessians[row] = weights[row] * (classes ? Math.max(2 * p * (1 - p), 1e-6) : 1);
      }
      trees[output].push(grower.grow(gradients, hessians));
      for (let row = 0; row < rows.length; row++) scores[row][output] += grower.fitted[row];
    });
  }
  return trees;
}

const [DEPTH, LEAF, BINS] = [10, 3, 32];

/**
 * A random forest for each output, whose trees sum to the prediction. Each node tries `features` features: by default
 * the square root of their number for classes, and a third for a number.
 */
export function forest(
  { rows, targets, weights }: Design,
  random: Random,
  { trees = 100, features }: { trees?: number; features?: number } = {},
): Tree[][] {
  const width = rows[0].length;
  const sample = { features: features ?? Math.ceil(targets.length > 1 ? Math.sqrt(width) : width / 3), random };
  const grower = new Grower(binFeatures(rows, BINS), {
    depth: DEPTH,
    leafWeight: LEAF,
    penalty: 0,
    rate: 1 / trees,
    sample,
  });
  const [gradients, counts] = [0, 0].map(() => new Float64Array(rows.length));
  return targets.map((column) =>
    Array.from({ length: trees }, () => {
      counts.fill(0);
      for (let draw = 0; draw < rows.length; draw++) {
        const row = Math.floor(random() * rows.length);
        counts[row] += weights[row];
      }
      for (let row = 0; row < rows.length; row++) gradients[row] = counts[row] * column[row];
      return grower.grow(gradients, counts);
    }),
  );
}
