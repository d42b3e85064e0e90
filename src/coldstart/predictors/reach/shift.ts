/**
 * Label shift. If the training items were the easy ones, a predictor shrinks every other item towards easy, and no one
 * item need look odd. Together they do: their traces are longer, or their ratings higher. This reads that from a few signs.
 */
import * as z from "zod";
import { correlation, mean, sd } from "../../../maths/moments.ts";
import { weightedMean } from "../../../maths/weighted-mean.ts";
import type { ItemFeatures } from "../../features/item-features.ts";
import { ratingScores, type RaterScale } from "../raters.ts";
import { boundedSchema } from "../scaling.ts";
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
/** A narrow range of targets hides a correlation, so a weaker one is taken to be this. */
const LEAST_CORRELATION = 0.25;
/** A shift counts for what is left of its square after so many squared standard errors. */
const CHANCE = 6;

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

/**
 * How far off the predictions for these items may be together, in sds of the training targets. Say that a sign with
 * correlation r has moved by d of its sds. A regression expects difficulty to have moved by d·r. If items were selected
 * by difficulty it has moved by d/r (black box shift estimation). The gap d·(1/r − r) is averaged over signs, by r².
 */
export function labelShift(scales: SignScales, items: readonly Signs[]): number {
  const found = scales.flatMap((scale) => {
    const values = items.map((signs) => signs[scale.sign]!).filter(Number.isFinite);
    if (values.length === 0) return [];
    const moved = (mean(values) - scale.mean) / scale.sd;
    const beyondChance = Math.sqrt(Math.max(0, moved ** 2 - CHANCE * (1 / values.length + 1 / scale.items)));
    const r = Math.abs(scale.correlation) > LEAST_CORRELATION ? scale.correlation : LEAST_CORRELATION;
    return { gap: Math.sign(moved) * beyondChance * (1 / r - r), weight: r * r };
  });
  const gap = weightedMean(
    found.map((one) => one.gap),
    found.map(({ weight }) => weight),
  );
  return Math.abs(gap) || 0;
}
