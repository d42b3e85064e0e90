import type { Belief } from "../../maths/gaussian.ts";
import type { Skill } from "../views/predictor.ts";
import { metricsOf } from "../predictors/metrics.ts";

/** Predictions against measurements, each counting by its reliability in a bank of this spread. */
export function skillOf(points: Skill["points"], bank: Belief): Skill | null {
  if (points.length < 2) return null;
  const { r2, rmse, spearman, coverage } = metricsOf(
    points.map(({ predicted, measured }) => ({
      ...predicted,
      target: measured.mean,
      variance: measured.sd ** 2,
      weight: 1 / (1 + (measured.sd / bank.sd) ** 2),
    })),
  );
  return { items: points.length, r2, rmse, spearman, coverage, points };
}
