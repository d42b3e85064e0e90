/** Ridge and logistic regression on standardised features. */
import * as z from "zod";
import { dot } from "../../maths/vectors.ts";
import { weightedMean } from "../../maths/statistics.ts";
import { rounded } from "../features/packing.ts";
import { fitScaling, scalingSchema, softmax, standardise, vectorSchema, type Design } from "./design.ts";

/** Each output's weights, with its intercept last. */
export const linearSchema = z
  .object({ scaling: scalingSchema, weights: z.array(vectorSchema).min(1).max(3) })
  .refine(({ scaling, weights }) => weights.every((own) => own.length === scaling.mean.length + 1), "widths differ");
export type Linear = z.infer<typeof linearSchema>;

export function linearScores({ scaling, weights }: Linear, row: ArrayLike<number>): number[] {
  const scores = standardise(row, scaling);
  return weights.map((own) => dot(scores, own) + own[scores.length]);
}

/** The largest eigenvalue of XᵀWX, by power iteration. */
function largestEigenvalue(rows: Float64Array[], weights: Float64Array): number {
  let direction = rows[0].map((_, at) => 1 + Math.sin(at));
  let size = 0;
  for (let step = 0; step < 12; step++) {
    const next = new Float64Array(direction.length);
    rows.forEach((row, item) => addMultiple(next, row, weights[item] * dot(row, direction)));
    size = Math.sqrt(dot(next, next) / dot(direction, direction));
    direction = next.map((value) => value / size);
  }
  return size;
}

function addMultiple(sum: Float64Array, row: Float64Array, factor: number): void {
  for (let at = 0; at < sum.length; at++) sum[at] += factor * row[at];
}

/**
 * Minimises the loss plus penalty·|w|²/2 by Nesterov's accelerated gradient: squared error for one output, and
 * cross-entropy for several. Intercepts are not penalised.
 */
export function fitLinear({ rows, targets, weights }: Design, penalty: number): Linear {
  const scaling = fitScaling(rows);
  const width = scaling.mean.length;
  const scored = rows.map((row) => Float64Array.of(...standardise(row, scaling), 1));
  const classes = targets.length > 1;
  const lipschitz = (classes ? 0.55 : 1.1) * largestEigenvalue(scored, weights) + penalty;
  const root = Math.sqrt(lipschitz / penalty);
  let current = targets.map((column) =>
    new Float64Array(width + 1).fill(classes ? 0 : weightedMean(column, weights), width),
  );
  let ahead = current;
  for (let step = 0; step < Math.min(400, 20 + 5 * root); step++) {
    const gradients = ahead.map((own) => own.map((value, at) => (at < width ? penalty * value : 0)));
    scored.forEach((row, item) => {
      const scores = ahead.map((own) => dot(row, own));
      if (classes) softmax(scores);
      gradients.forEach((sum, output) =>
        addMultiple(sum, row, weights[item] * (scores[output] - targets[output][item])),
      );
    });
    const next = ahead.map((own, output) => own.map((value, at) => value - gradients[output][at] / lipschitz));
    const last = current;
    ahead = next.map((own, output) =>
      own.map((value, at) => value + ((root - 1) / (root + 1)) * (value - last[output][at])),
    );
    current = next;
  }
  return { scaling, weights: current.map(rounded) };
}
