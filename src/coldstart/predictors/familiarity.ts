/** A validated sd holds only for items like those it was validated on. This tells when an item is not. */
import * as z from "zod";
import { mean } from "../../maths/moments.ts";
import { quantile } from "../../maths/quantile.ts";
import { dot } from "../../maths/vectors.ts";
import type { ItemFeatures } from "../features/item-features.ts";
import { unpack } from "../features/packing.ts";
import { boundedSchema, fitScaling, scalingSchema, standardise } from "./scaling.ts";
import { TRACE_COLUMNS, traceScores, usableTraces, type Solver } from "./solvers.ts";

const checkSchema = z.object({ scaling: scalingSchema, limit: boundedSchema }).nullable();
export const familiaritySchema = z.object({ readability: checkSchema, embedding: checkSchema, style: checkSchema });
export type Familiarity = z.infer<typeof familiaritySchema>;
type Check = z.infer<typeof checkSchema>;

/** The mean squared z-score, which is about 1 for a training item. */
function strangeness(row: ArrayLike<number>, scaling: NonNullable<Check>["scaling"]): number {
  const scores = standardise(row, scaling);
  return dot(scores, scores) / scores.length;
}

function fitCheck(rows: ArrayLike<number>[]): Check {
  const alike = rows.filter((row) => row.length === rows[0].length);
  if (alike.length < 10) return null;
  const scaling = fitScaling(alike);
  const distances = alike.map((row) => strangeness(row, scaling));
  // A new item lies further out than the items that set the scale, by more when those are few.
  return { scaling, limit: Math.max(quantile(distances, 0.99), 1.25 * mean(distances)) * (1 + 10 / alike.length) };
}

/** The style of each trace among its solver's. It shows another solver at work under a known name. */
function styles(solvers: readonly Solver[], { traces }: ItemFeatures): Float64Array[] {
  return usableTraces(solvers, traces).map((trace) => traceScores(solvers, trace).slice(...TRACE_COLUMNS.style));
}

export function fitFamiliarity(solvers: readonly Solver[], items: readonly ItemFeatures[]): Familiarity {
  return {
    readability: fitCheck(items.map(({ readability }) => readability)),
    embedding: fitCheck(items.flatMap(({ embedding }) => (embedding ? unpack(embedding) : []))),
    style: fitCheck(items.flatMap((features) => styles(solvers, features))),
  };
}

/** In how many of three ways the item is unlike the training items: its surface, its meaning, and its traces. */
export function unfamiliarity(familiarity: Familiarity, solvers: readonly Solver[], features: ItemFeatures): number {
  const fails = (check: Check, row?: ArrayLike<number>): boolean =>
    check !== null && row?.length === check.scaling.mean.length && strangeness(row, check.scaling) > check.limit;
  const own = styles(solvers, features);
  return [
    fails(familiarity.readability, features.readability),
    fails(familiarity.embedding, features.embedding && unpack(features.embedding)),
    own.length > 0 && own.every((style) => fails(familiarity.style, style)),
  ].filter(Boolean).length;
}
