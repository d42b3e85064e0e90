import type { ApmeStatistics } from "../../calibration/apme/moments.ts";
import type { Fit, ItemParameters, Model } from "../../calibration/batch/fit.ts";
import { type FitFlag, flagFit } from "../../calibration/batch/flags.ts";
import type { Belief } from "../../maths/belief.ts";
import { levelOf } from "../../calibration/level.ts";
import type { Level } from "../../records/item.ts";
import type { Log } from "./read-log.ts";

/** The fields of an item as the service gives it back, and the fit's own. */
export interface CalibratedItem {
  id: string;
  difficulty: Belief;
  discrimination: number;
  discrimination_sd: number;
  guessing: number;
  guessing_sd: number;
  /** The same estimates, as `import` reads them. */
  parameters: ItemParameters & { sd?: number };
  responses: number;
  level: Level;
  facility: number;
  correlation: number;
  fixed: boolean;
  apme: ApmeStatistics | null;
  flags: FitFlag[];
}

/** What `calibrate --json` prints. */
export interface Calibration {
  model: Model;
  responses: number;
  /** Responses beyond one for each learner and item. */
  repeats: number;
  learners: number;
  log_likelihood: number;
  converged: boolean;
  iterations: number;
  population: Belief;
  /** The share of the variance in ability that the scores explain. */
  reliability: number;
  items: CalibratedItem[];
  scores: { id: string; ability: Belief; items: number }[];
}

export function calibrationOf(log: Log, fit: Fit, model: Model): Calibration {
  const { population, rows } = fit;
  const items = log.items.map(({ id, number, responses, efficiency }): CalibratedItem => {
    const fitted = fit.item(number);
    return {
      id,
      difficulty: fitted.difficulty,
      discrimination: fitted.discrimination.mean,
      discrimination_sd: fitted.discrimination.sd,
      guessing: fitted.guessing.mean,
      guessing_sd: fitted.guessing.sd,
      parameters: {
        a: fitted.discrimination.mean,
        b: fitted.difficulty.mean,
        c: fitted.guessing.mean,
        sd: fitted.difficulty.sd || undefined,
      },
      responses,
      level: levelOf(fitted.difficulty.mean),
      facility: fitted.meanScore,
      correlation: fitted.correlation,
      fixed: fitted.fixed,
      apme: efficiency.count > 0 ? efficiency.statistics() : null,
      flags: flagFit(fitted, population.sd),
    };
  });
  let explained = 0;
  let unexplained = 0;
  const scores = log.learners.map((id, learner) => {
    const ability = fit.ability(learner);
    explained += (ability.mean - population.mean) ** 2;
    unexplained += ability.sd ** 2;
    return { id, ability, items: rows.start[learner + 1] - rows.start[learner] };
  });
  return {
    model,
    responses: log.columns.score.length,
    repeats: log.columns.score.length - rows.score.length,
    learners: scores.length,
    log_likelihood: fit.logLikelihood,
    converged: fit.converged,
    iterations: fit.iterations,
    population,
    reliability: explained / (explained + unexplained),
    items,
    scores,
  };
}
