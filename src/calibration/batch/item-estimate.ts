import type { Belief } from "../../maths/gaussian.ts";
import type { Coordinates } from "./coordinates.ts";
import type { Covariance } from "./full-covariance.ts";
import { type Curves, GUESSING, INTERCEPT, SLOPE } from "./item-sums.ts";

/** An item's a, b and c, each with its standard error as the sd. That is 0 for a value that was not estimated. */
export interface ItemEstimate {
  discrimination: Belief;
  difficulty: Belief;
  guessing: Belief;
}

/** A flat curve has no difficulty, so its slope counts as this. */
const LEAST_SLOPE = 1e-6;

/** Reads an item off the fitted point: a = slope/σ and b = μ − σ·intercept/slope, with errors by the delta method. */
export function itemEstimate(
  item: number,
  coordinates: Coordinates,
  point: Float64Array,
  curves: Curves,
  covariance: Covariance,
): ItemEstimate {
  const anchor = coordinates.anchors.get(item);
  if (anchor)
    return {
      discrimination: { mean: anchor.a, sd: 0 },
      difficulty: { mean: anchor.b, sd: 0 },
      guessing: { mean: anchor.c, sd: 0 },
    };

  const population = coordinates.population(point);
  const slope = Math.abs(curves[3 * item + SLOPE]) < LEAST_SLOPE ? LEAST_SLOPE : curves[3 * item + SLOPE];
  const a = slope / population.sd;
  const offset = -curves[3 * item + INTERCEPT] / a;
  const c = curves[3 * item + GUESSING];

  const own = item * coordinates.width;
  const link = coordinates.link * coordinates.width;
  const indices = [own + SLOPE, link + SLOPE, own + INTERCEPT, link + INTERCEPT];
  const sd = (derivatives: number[]): number => {
    let variance = 0;
    derivatives.forEach((first, row) =>
      derivatives.forEach(
        (second, column) => (variance += first * second * covariance.between(indices[row], indices[column])),
      ),
    );
    return Math.sqrt(Math.max(0, variance));
  };
  // The derivatives of log a with respect to the item's slope coordinate and to log σ.
  const bySlope = coordinates.logSlopes ? 1 : 1 / slope;
  const byLink = Number(coordinates.model === "1pl") - Number(coordinates.anchored);
  const guessingSd = coordinates.width === 3 ? Math.sqrt(covariance.between(own + GUESSING, own + GUESSING)) : 0;
  return {
    discrimination: { mean: a, sd: sd([a * bySlope, a * byLink]) },
    difficulty: { mean: population.mean + offset, sd: sd([-offset * bySlope, -offset * byLink, -1 / a, 1]) },
    guessing: { mean: c, sd: c * (1 - c) * guessingSd },
  };
}
