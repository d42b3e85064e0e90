/** Rows of features for a learner, and their standardisation. */
import * as z from "zod";
import { clamp } from "../../maths/clamp.ts";
import { rounded } from "../features/packing.ts";

/** What the paper's learners are given: a row of features for each item, and one column of targets for each output. */
export interface Design {
  rows: Float32Array[];
  /** One column for a number. For classes, a column of ones and zeros each. */
  targets: Float64Array[];
  weights: Float64Array;
}

/** Turns scores into probabilities, in place. */
export function softmax(scores: number[]): number[] {
  const largest = Math.max(...scores);
  let sum = 0;
  for (let at = 0; at < scores.length; at++) sum += scores[at] = Math.exp(scores[at] - largest);
  for (let at = 0; at < scores.length; at++) scores[at] /= sum;
  return scores;
}

export const boundedSchema = z.number().min(-1e30).max(1e30);
export const vectorSchema = z.array(boundedSchema);

/** Each column's mean and sd in training. An sd of zero marks a column that never varied. */
export const scalingSchema = z
  .object({ mean: vectorSchema, sd: z.array(z.literal(0).or(z.number().min(1e-12).max(1e30))) })
  .refine(({ mean, sd }) => mean.length === sd.length, "mean and sd differ in length");
export type Scaling = z.infer<typeof scalingSchema>;

export function fitScaling(rows: readonly ArrayLike<number>[]): Scaling {
  const mean = new Float64Array(rows[0].length);
  const squares = new Float64Array(mean.length);
  for (const row of rows) for (let at = 0; at < mean.length; at++) mean[at] += row[at] / rows.length;
  for (const row of rows) for (let at = 0; at < mean.length; at++) squares[at] += (row[at] - mean[at]) ** 2;
  const sd = squares.map((sum) => Math.sqrt(sum / rows.length)).map((value) => (value > 1e-6 ? value : 0));
  return { mean: rounded(mean), sd: rounded(sd) };
}

/** z-scores, held within four sds so that no one feature can run away with a prediction. */
export function standardise(row: ArrayLike<number>, { mean, sd }: Scaling): Float64Array {
  const scores = new Float64Array(mean.length);
  for (let at = 0; at < scores.length; at++) if (sd[at] > 0) scores[at] = clamp((row[at] - mean[at]) / sd[at], -4, 4);
  return scores;
}
