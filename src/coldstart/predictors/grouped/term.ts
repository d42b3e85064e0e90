/** A term is one feature group's share of a fitted model. A prediction is the sum of the terms. */
import * as z from "zod";
import { dot } from "../../../maths/vectors.ts";
import { packedLength, packedSchema, unpack, type Packed } from "../../features/packing.ts";
import { meanBag, WORD_BUCKETS } from "../../features/words.ts";
import { boundedSchema, scalingSchema, standardise, vectorSchema } from "../design.ts";
import { GROUP_NAMES, GROUPS, type ColumnGroup, type Input, type WordGroup } from "./groups.ts";

const bodySchema = z.discriminatedUnion("form", [
  z.object({ form: z.literal("words"), weights: packedSchema }),
  z.object({ form: z.literal("linear"), scaling: scalingSchema, weights: vectorSchema }),
  z.object({ form: z.literal("curved"), scaling: scalingSchema, points: packedSchema, weights: vectorSchema }),
]);
export type TermBody = z.infer<typeof bodySchema>;

export const termSchema = z
  .object({
    group: z.enum(GROUP_NAMES),
    /** The variance that the group was found to carry, as a share of the targets'. */
    share: z.number().min(0),
    /** Its mean over the training items. */
    centre: boundedSchema,
    body: bodySchema,
  })
  .refine(({ group, body }) => {
    const definition = GROUPS[group];
    if (body.form === "words") return definition.form === "words" && packedLength(body.weights) === WORD_BUCKETS;
    const width = body.scaling.mean.length;
    if (definition.form !== body.form || width !== (definition.width ?? width)) return false;
    if (body.form === "linear") return body.weights.length === width;
    return packedLength(body.points) === width * body.weights.length;
  }, "does not have the shape of its feature group");
export type Term = z.infer<typeof termSchema>;

/** The Gaussian kernel, for z-scores whose squared distance is summed over `width` columns. */
export const gaussianKernel = (squaredDistance: number, width: number): number => Math.exp(-squaredDistance / width);

const unpacked = new WeakMap<Packed, Float32Array>();

function valuesOf(packed: Packed): Float32Array {
  if (!unpacked.has(packed)) unpacked.set(packed, unpack(packed));
  return unpacked.get(packed)!;
}

/** How far the group moves this item from the average item. Zero where the item lacks what the group reads. */
export function termValue({ group, centre, body }: Term, input: Input): number {
  if (body.form === "words") {
    const weights = valuesOf(body.weights);
    const { buckets, values } = meanBag((GROUPS[group] as WordGroup).read(input));
    return buckets.reduce((sum, bucket, at) => sum + weights[bucket] * values[at], -centre);
  }
  const row = (GROUPS[group] as ColumnGroup).read(input);
  // A curved term reads the first columns, as a model file may be older than the last ones.
  const width = body.scaling.mean.length;
  if (!row || (body.form === "curved" ? row.length < width : row.length !== width)) return 0;
  const scores = standardise(row, body.scaling);
  if (body.form === "linear") return dot(scores, body.weights) - centre;
  const points = valuesOf(body.points);
  return body.weights.reduce((sum, weight, point) => {
    let distance = 0;
    for (let at = 0; at < scores.length; at++) distance += (scores[at] - points[point * scores.length + at]) ** 2;
    return sum + weight * gaussianKernel(distance, scores.length);
  }, -centre);
}
