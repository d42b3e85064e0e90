import type { Random } from "../../../maths/random.ts";
import type { Design } from "../design.ts";
import { binFeatures } from "./bins.ts";
import { Grower } from "./grower.ts";
import type { Tree } from "./tree.ts";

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
  const [pulls, counts] = [0, 0].map(() => new Float64Array(rows.length));
  return targets.map((column) =>
    Array.from({ length: trees }, () => {
      counts.fill(0);
      for (let draw = 0; draw < rows.length; draw++) {
        const row = Math.floor(random() * rows.length);
        counts[row] += weights[row];
      }
      for (let row = 0; row < rows.length; row++) pulls[row] = counts[row] * column[row];
      return grower.grow(pulls, counts);
    }),
  );
}
