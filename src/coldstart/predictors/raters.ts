/** Raters differ in scale and in skill, so a rating is judged against its rater's others, and each rater is weighted. */
import * as z from "zod";
import { clamp } from "../../maths/clamp.ts";
import { correlation, mean, sd, sum } from "../../maths/statistics.ts";
import { dot } from "../../maths/vectors.ts";
import type { ItemFeatures } from "../features/item-features.ts";
import { RATINGS } from "../tuning.ts";
import { boundedSchema } from "./design.ts";

const MOST_RATERS = 64;

export const ratersSchema = z
  .array(
    z.object({
      by: z.string(),
      mean: boundedSchema,
      sd: z.number().min(1e-12).max(1e30),
      /** How many of its ratings were of items with a target, and how they correlate with those targets. */
      items: z.int().min(0),
      correlation: z.number().min(-1).max(1),
      /** Zero for a rater that is not read. */
      weight: z.number().min(0).max(1),
    }),
  )
  .max(MOST_RATERS)
  .default([]);
export type RaterScale = z.infer<typeof ratersSchema>[number];

export interface Rated {
  features: Pick<ItemFeatures, "ratings">;
  target?: number;
}

/** A scale needs this many ratings, and a trained predictor this many. */
const [LEAST_RATINGS, LEAST_TO_LEARN] = [3, 10];

function measureRaters(items: readonly Rated[]): Omit<RaterScale, "weight">[] {
  const given = new Map<string, { value: number; target?: number }[]>();
  for (const { features, target } of items) {
    for (const { by, value } of features.ratings ?? []) {
      if (!given.has(by)) given.set(by, []);
      given.get(by)!.push({ value, target });
    }
  }
  return [...given]
    .filter(([, own]) => own.length >= LEAST_RATINGS)
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MOST_RATERS)
    .map(([by, own]) => {
      const values = own.map(({ value }) => value);
      const paired = own.filter(({ target }) => target !== undefined);
      const found = correlation(
        paired.map(({ value }) => value),
        paired.map(({ target }) => target!),
      );
      const varies = values.some((value) => value !== values[0]) && sd(values) > 1e-12;
      // A rater who always says the same has an sd of 1, and so scores of 0.
      const scale = { mean: mean(values), sd: varies ? sd(values) : 1 };
      return { by, ...scale, items: paired.length, correlation: varies ? clamp(found || 0, -1, 1) : 0 };
    });
}

/**
 * For a trained predictor. A rater's weight is its correlation r with the targets, if r·√n passes 2 and √(2 ln k), the
 * universal threshold, which none of k useless raters is likely to pass.
 */
export function learnRaters(examples: readonly Required<Rated>[]): RaterScale[] {
  const raters = measureRaters(examples).filter(({ items }) => items >= LEAST_TO_LEARN);
  const threshold = Math.max(2, Math.sqrt(2 * Math.log(raters.length)));
  return raters.map((rater) => ({
    ...rater,
    weight: rater.correlation * Math.sqrt(rater.items) > threshold ? rater.correlation : 0,
  }));
}

/** For the starter. A rater's weight is the assumed correlation, which gives way to that seen on items with a target. */
export function assumeRaters(items: readonly Rated[]): RaterScale[] {
  return measureRaters(items).map((rater) => {
    const pooled = RATINGS.assumedItems * RATINGS.assumedCorrelation + rater.items * rater.correlation;
    return { ...rater, weight: Math.max(0, pooled / (RATINGS.assumedItems + rater.items)) };
  });
}

/** The item's z-score from each rater. Undefined where that rater gave it none. */
export function ratingScores(
  raters: readonly RaterScale[],
  { ratings = [] }: Rated["features"],
): (number | undefined)[] {
  return raters.map((rater) => {
    const own = ratings.filter(({ by }) => by === rater.by).map(({ value }) => value);
    return own.length > 0 ? clamp((mean(own) - rater.mean) / rater.sd, -4, 4) : undefined;
  });
}

export interface RatingScores {
  /** One z-score for each rater, and 0 for one that is missing or is not read. */
  scores: number[];
  /** The expected difficulty in sds, given k equally correlated ratings: Σ w·z / (1 + (k − 1)·ρ). */
  consensus: number;
  /** Whether it has a rating that is at least half as good as the best rater's. */
  wellRated: boolean;
}

/** Undefined for an item with no rating that is read. */
export function readRatings(raters: readonly RaterScale[], features: Rated["features"]): RatingScores | undefined {
  const found = ratingScores(raters, features);
  const weights = raters.map(({ weight }, at) => (found[at] === undefined ? 0 : weight));
  if (sum(weights) === 0) return undefined;
  const scores = found.map((score, at) => (weights[at] > 0 ? score! : 0));
  // Kish's effective number, so that a rater of little weight hardly counts as another opinion.
  const opinions = sum(weights) ** 2 / dot(weights, weights);
  return {
    scores,
    consensus: dot(weights, scores) / (1 + (opinions - 1) * RATINGS.agreement),
    wellRated: 2 * Math.max(...weights) >= Math.max(...raters.map(({ weight }) => weight)),
  };
}
