/** Levels stop at easy and at hard, so a linear score is turned into the expected level, P(≥ medium) + P(≥ hard). */
import * as z from "zod";
import { logistic, logit } from "../../maths/logistic.ts";
import { mean } from "../../maths/statistics.ts";
import { RIDGE } from "../tuning.ts";
import { boundedSchema } from "./design.ts";

/** The two probabilities, each σ(intercept + slope·score). Null leaves the score as it is. */
export const curveSchema = z
  .array(z.object({ intercept: boundedSchema, slope: boundedSchema }))
  .length(2)
  .nullable();
export type Curve = z.infer<typeof curveSchema>;

/** Logistic regression on one score by Newton's method, with a slight ridge on the slope in case the sides separate. */
function fitStep(scores: readonly number[], outcomes: number[]): NonNullable<Curve>[number] {
  let [intercept, slope] = [logit(mean(outcomes)), 0];
  for (let step = 0; step < 10; step++) {
    let [g0, g1, h00, h01, h11] = [0, -0.05 * slope, 1e-6, 0, 0.05];
    scores.forEach((score, at) => {
      const p = logistic(intercept + slope * score);
      g0 += outcomes[at] - p;
      g1 += (outcomes[at] - p) * score;
      h00 += p * (1 - p);
      h01 += p * (1 - p) * score;
      h11 += p * (1 - p) * score * score;
    });
    const determinant = h00 * h11 - h01 * h01;
    intercept += (h11 * g0 - h01 * g1) / determinant;
    slope += (h00 * g1 - h01 * g0) / determinant;
  }
  return { intercept, slope };
}

/** Fitted to held-out scores. */
export function fitCurve(scores: readonly number[], levels: readonly number[]): Curve {
  const outcomes = [1, 2].map((level) => levels.map((own) => Number(own >= level)));
  const enough = (reached: number[]): boolean =>
    (0.5 - Math.abs(mean(reached) - 0.5)) * levels.length >= RIDGE.leastEachSide;
  const curve = outcomes.every(enough) ? outcomes.map((reached) => fitStep(scores, reached)) : null;
  return curve?.every(({ slope }) => slope > 0) ? curve : null;
}

export function expectedLevel(curve: Curve, score: number): number {
  return curve ? curve.reduce((sum, { intercept, slope }) => sum + logistic(intercept + slope * score), 0) : score;
}
