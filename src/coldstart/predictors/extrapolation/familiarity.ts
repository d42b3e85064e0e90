/** A validated sd holds only for items like those it was validated on. This tells how unlike them an item looks. */
import * as z from "zod";
import { mean, quantile } from "../../../maths/statistics.ts";
import { dot } from "../../../maths/vectors.ts";
import type { ItemFeatures } from "../../features/item-features.ts";
import { packSet, unpack, unpackSet } from "../../features/packing.ts";
import { WORD_BUCKETS } from "../../features/words.ts";
import { EXTRAPOLATION } from "../../tuning.ts";
import { boundedSchema, fitScaling, scalingSchema, standardise } from "../design.ts";
import { TRACE_COLUMNS, traceScores, usableTraces, type Solver } from "../solvers.ts";

const checkSchema = z.object({ scaling: scalingSchema, limit: boundedSchema }).nullable();
/** The words that training saw, and the largest share of an item's words that may be new. */
const wordCheckSchema = z.object({ seen: z.base64(), limit: z.number().positive() }).nullable();
export const familiaritySchema = z.object({
  readability: checkSchema,
  embedding: checkSchema,
  style: checkSchema,
  words: wordCheckSchema.default(null),
});
export type Familiarity = z.infer<typeof familiaritySchema>;
type Check = z.infer<typeof checkSchema>;
type WordCheck = z.infer<typeof wordCheckSchema>;

const LEAST_ROWS = 10;

/** A new item lies further out than the items that set a limit, by more when those are few. */
const allowance = (rows: number): number => 1 + 10 / rows;

/** The mean squared z-score, which is about 1 for a training item. */
function meanSquaredScore(row: ArrayLike<number>, scaling: NonNullable<Check>["scaling"]): number {
  const scores = standardise(row, scaling);
  return dot(scores, scores) / scores.length;
}

function fitCheck(rows: ArrayLike<number>[]): Check {
  const alike = rows.filter((row) => row.length === rows[0].length);
  if (alike.length < LEAST_ROWS) return null;
  const scaling = fitScaling(alike);
  const distances = alike.map((row) => meanSquaredScore(row, scaling));
  return { scaling, limit: Math.max(quantile(distances, 0.99), 1.25 * mean(distances)) * allowance(alike.length) };
}

/** Good and Turing's estimate: a new item has as many unseen words as a training item has words of its own. */
function fitWordCheck(items: readonly ItemFeatures[]): WordCheck {
  const sets = items.filter(({ words }) => words !== "").map(({ words }) => unpackSet(words));
  if (sets.length < LEAST_ROWS) return null;
  const users = new Int32Array(WORD_BUCKETS);
  for (const set of sets) for (const word of set) users[word]++;
  const shares = sets.map((set) => mean(set.map((word) => Number(users[word] === 1))));
  return {
    seen: packSet(new Set(sets.flat())),
    limit: quantile(shares, 0.99) * allowance(sets.length) + EXTRAPOLATION.newWords,
  };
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
    words: fitWordCheck(items),
  };
}

const seenWords = new WeakMap<object, Set<number>>();

function newWords(check: WordCheck, { words }: ItemFeatures): number {
  if (!check) return 0;
  if (!seenWords.has(check)) seenWords.set(check, new Set(unpackSet(check.seen)));
  const seen = seenWords.get(check)!;
  return mean(unpackSet(words).map((word) => Number(!seen.has(word)))) / check.limit;
}

export interface Unfamiliarity {
  /** How far out the item lies in the way in which it is oddest. Training items stay below 1. */
  distance: number;
  /** An item of the same kind is now and then odd in its surface, its meaning or its traces. Odd in two, it is not. */
  otherSubject: boolean;
}

export function unfamiliarity(
  familiarity: Familiarity,
  solvers: readonly Solver[],
  features: ItemFeatures,
): Unfamiliarity {
  if (features.words === "") return { distance: 0, otherSubject: false };
  const distance = (check: Check, row?: ArrayLike<number>): number =>
    check && check.limit > 0 && row?.length === check.scaling.mean.length
      ? meanSquaredScore(row, check.scaling) / check.limit
      : 0;
  const own = styles(solvers, features).map((style) => distance(familiarity.style, style));
  const distances = [
    distance(familiarity.readability, features.readability),
    distance(familiarity.embedding, features.embedding && unpack(features.embedding)),
    own.length > 0 ? Math.min(...own) : 0,
  ];
  return {
    distance: Math.max(...distances, newWords(familiarity.words, features)),
    otherSubject: distances.filter((one) => one > 1).length > 1,
  };
}
