/**
 * Label shift. If the training items were the easy ones, a predictor shrinks every other item towards easy, and no one
 * item need look odd. Together they do: their traces are longer, or their ratings higher. This reads that from a few signs.
 */
import * as z from "zod";
import { clamp } from "../../../maths/clamp.ts";
import { correlation, mean, sd, weightedMean } from "../../../maths/statistics.ts";
import type { ItemFeatures } from "../../features/item-features.ts";
import { EXTRAPOLATION } from "../../tuning.ts";
import { ratingScores, type RaterScale } from "../raters.ts";
import { boundedSchema } from "../design.ts";
import { TRACE_COLUMNS, traceScores, usableTraces, type Solver } from "../solvers.ts";

const SIGNS = ["prediction", "effort", "rating", "length"] as const;

/** Values that tend to be higher for a harder item. One that an item lacks is undefined or NaN. */
export type Signs = Record<(typeof SIGNS)[number], number | undefined>;

/** How each sign was spread among the training items, and how it correlated with their targets. */
export const signScalesSchema = z
  .array(
    z.object({
      sign: z.enum(SIGNS),
      mean: boundedSchema,
      sd: z.number().min(1e-12).max(1e30),
      items: z.int().min(1),
      correlation: z.number().min(-1).max(1),
    }),
  )
  .max(SIGNS.length);
type SignScales = z.infer<typeof signScalesSchema>;

const LEAST_ITEMS = 10;

export function signsOf(
  { solvers, raters }: { solvers: readonly Solver[]; raters: readonly RaterScale[] },
  features: ItemFeatures,
  prediction: number | undefined,
): Signs {
  const whole = usableTraces(solvers, features.traces).filter(({ truncated }) => !truncated);
  return {
    prediction,
    effort: mean(whole.map((trace) => traceScores(solvers, trace)[TRACE_COLUMNS.length[0]])),
    rating: mean(ratingScores(raters, features).filter((score) => score !== undefined)),
    // The first structural feature is the question's length in characters.
    length: features.words === "" ? undefined : Math.log1p(features.structure[0]),
  };
}

export function fitSignScales(items: readonly { signs: Signs; target: number }[]): SignScales {
  return SIGNS.flatMap((sign) => {
    const own = items.filter(({ signs }) => Number.isFinite(signs[sign]));
    const values = own.map(({ signs }) => signs[sign]!);
    if (own.length < LEAST_ITEMS || sd(values) < 1e-9) return [];
    const found = correlation(
      values,
      own.map(({ target }) => target),
    );
    return { sign, mean: mean(values), sd: sd(values), items: own.length, correlation: 0.999 * found || 0 };
  });
}

/** A sign's mean among some items: `by` so many training sds from the training mean, beyond what chance explains. */
export type Move = SignScales[number] & { by: number };

export function movesOf(scales: SignScales, items: readonly Signs[]): Move[] {
  return scales.flatMap((scale) => {
    const values = items.map((signs) => signs[scale.sign]!).filter(Number.isFinite);
    if (values.length === 0) return [];
    const moved = (mean(values) - scale.mean) / scale.sd;
    const beyondChance = Math.sqrt(
      Math.max(0, moved ** 2 - EXTRAPOLATION.chanceErrors * (1 / values.length + 1 / scale.items)),
    );
    return { ...scale, by: Math.sign(moved) * beyondChance };
  });
}

/**
 * Black box shift estimation: how far the items' mean difficulty is from the training items', in sds of those, if items
 * were selected by difficulty. A sign with correlation r that has moved by d of its sds then implies d/r, where a
 * regression would expect d·r. Signs are averaged by their precision, r²/(1 − r²).
 */
export function impliedShift(moves: readonly Move[]): number {
  const correlations = moves.map(({ correlation: found, items }) => {
    // A correlation that is too high hides a shift, so it is taken one standard error low.
    const low = Math.abs(found) - (1 - found ** 2) / Math.sqrt(items);
    return low > EXTRAPOLATION.leastCorrelation ? Math.sign(found) * low : EXTRAPOLATION.leastCorrelation;
  });
  const shifts = moves.map(({ by }, at) => by / correlations[at]);
  return (
    weightedMean(
      shifts,
      correlations.map((r) => (r * r) / (1 - r * r)),
    ) || 0
  );
}

/**
 * How far one item shares in a move, from 0 to 1. It does fully, unless the sign that moved most is clearly like a
 * training item's: with that move d and the item's z-score, the likelihood ratio is exp(d·z − d²/2).
 */
export function shareIn(moves: readonly Move[], signs: Signs): number {
  const [move] = moves
    .filter(({ sign }) => Number.isFinite(signs[sign]))
    .sort((a, b) => Math.abs(b.by) - Math.abs(a.by));
  if (!move) return 1;
  const score = (signs[move.sign]! - move.mean) / move.sd;
  // The moved items are spread out, so an item need only be nearer the training items than a clear move would put it.
  const d = clamp(move.by, -EXTRAPOLATION.clearMove, EXTRAPOLATION.clearMove);
  return Math.min(1, EXTRAPOLATION.sharingOdds * Math.exp(d * score - (d * d) / 2));
}
