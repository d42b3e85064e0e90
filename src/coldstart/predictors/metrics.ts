import { Z_90, type Belief } from "../../maths/gaussian.ts";
import { mean, spearman, weightedMean } from "../../maths/statistics.ts";
import type { Skill } from "../views.ts";

/** A held-out prediction beside the truth. `level` is 0, 1 or 2. */
export interface Scored {
  target: number;
  mean: number;
  sd?: number;
  level?: number;
  weight?: number;
  variance?: number;
}

/** A metric is null where it does not apply. */
export interface Metrics {
  r2: number;
  rmse: number;
  mae: number;
  spearman: number | null;
  accuracy: number | null;
  macro_f1: number | null;
  /** The share of targets inside their 90% intervals. */
  coverage: number | null;
}

function macroF1(scored: readonly Scored[]): number {
  const scores = [0, 1, 2].flatMap((level) => {
    const actual = scored.filter(({ target }) => target === level);
    const both = actual.length + scored.filter((one) => one.level === level).length;
    return both > 0 ? (2 * actual.filter((one) => one.level === level).length) / both : [];
  });
  return mean(scores);
}

export function metricsOf(scored: readonly Scored[]): Metrics {
  const weights = scored.map(({ weight = 1 }) => weight);
  const average = (value: (one: Scored) => number): number => weightedMean(scored.map(value), weights);
  const centre = average(({ target }) => target);
  const spread = average(({ target }) => (target - centre) ** 2);
  const error = average((one) => (one.target - one.mean) ** 2);
  const rank = spearman(
    scored.map((one) => one.mean),
    scored.map(({ target }) => target),
  );
  const levelled = scored.every(({ level }) => level !== undefined);
  const covered = (one: Scored): boolean =>
    Math.abs(one.target - one.mean) <= Z_90 * Math.sqrt(one.sd! ** 2 + (one.variance ?? 0));
  return {
    r2: spread > 0 ? 1 - error / spread : 0,
    rmse: Math.sqrt(error),
    mae: average((one) => Math.abs(one.target - one.mean)),
    spearman: Number.isFinite(rank) ? rank : null,
    accuracy: levelled ? average(({ target, level }) => Number(level === target)) : null,
    macro_f1: levelled ? macroF1(scored) : null,
    coverage: scored.every(({ sd }) => sd !== undefined) ? average((one) => Number(covered(one))) : null,
  };
}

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
