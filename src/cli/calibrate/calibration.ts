import type { ApmeStatistics } from "../../calibration/apme/efficiency.ts";
import type { Fit, ItemParameters, Model } from "../../calibration/batch/fit.ts";
import { type FitFlag, flagDif, flagFit } from "../../calibration/batch/flags.ts";
import { unlinkedParts } from "../../calibration/batch/links.ts";
import { cohortShifts } from "../../calibration/batch/shifts.ts";
import { levelOf } from "../../calibration/level.ts";
import type { Belief } from "../../maths/gaussian.ts";
import { mean } from "../../maths/statistics.ts";
import type { Level } from "../../records/item.ts";
import { counted } from "../../records/text.ts";
import { flagKey } from "./distractors.ts";
import type { Log } from "./read-log.ts";
import type { ResponseDetails } from "./response-details.ts";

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
  /** How many right-or-wrong responses one of its scores counts as. */
  weight: number;
  /** How many logits harder it is for each cohort than for other learners of the same ability, and the Mantel-Haenszel delta. */
  dif: { cohort: string; size: number; sd: number; delta: number | null }[];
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
  /** With cohorts, the reference cohort's. */
  population: Belief;
  /** The reference cohort comes first. Empty for a log without cohorts. */
  cohorts: (Belief & { cohort: string; learners: number })[];
  warnings: string[];
  /** The share of the variance in ability that the scores explain. */
  reliability: number;
  items: CalibratedItem[];
  scores: { id: string; ability: Belief; items: number; cohort?: string }[];
}

export function calibrationOf(
  log: Log,
  fit: Fit,
  model: Model,
  cohorts: string[],
  misfits: ReadonlyMap<number, FitFlag>,
  choices: ResponseDetails["choices"],
): Calibration {
  const { population, rows } = fit;
  const items = log.items.map(({ id, number, responses, efficiency }): CalibratedItem => {
    const fitted = fit.item(number);
    const doubtedKey = flagKey(choices.get(number), (learner) => fit.ability(learner).mean);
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
      weight: fitted.weight,
      dif: [],
      apme: efficiency.count > 0 ? efficiency.statistics() : null,
      flags: doubtedKey ? [doubtedKey] : flagFit(fitted, population.sd),
    };
  });
  for (const shift of cohortShifts(fit)) {
    const cohort = cohorts[shift.cohort];
    items[shift.item].dif.push({ cohort, size: shift.mean, sd: shift.sd, delta: shift.delta?.mean ?? null });
    items[shift.item].flags.push(...flagDif(shift, cohort));
  }
  for (const [item, flag] of misfits) items[item].flags.push(flag);
  const scores = log.learners.map((id, learner) => ({
    id,
    ability: fit.ability(learner),
    items: rows.start[learner + 1] - rows.start[learner],
    cohort: log.cohorts[learner],
  }));
  const centre = mean(scores.map(({ ability }) => ability.mean));
  const explained = mean(scores.map(({ ability }) => (ability.mean - centre) ** 2));
  const unexplained = mean(scores.map(({ ability }) => ability.sd ** 2));
  return {
    model,
    responses: log.columns.score.length,
    repeats: log.columns.score.length - rows.score.length,
    learners: scores.length,
    log_likelihood: fit.logLikelihood,
    converged: fit.converged,
    iterations: fit.iterations,
    population,
    cohorts: cohorts.map((cohort, number) => ({ cohort, ...fit.cohorts[number] })),
    warnings: warningsOf(log, fit, items),
    reliability: explained / (explained + unexplained),
    items,
    scores,
  };
}

/** The cohort that an item sets apart most clearly. */
export function clearestDif({ dif }: CalibratedItem): CalibratedItem["dif"][number] | undefined {
  return dif.toSorted((one, other) => Math.abs(other.size / other.sd) - Math.abs(one.size / one.sd))[0];
}

const NAMED = 3;

/** What puts the fit as a whole in doubt. */
function warningsOf(log: Log, fit: Fit, items: CalibratedItem[]): string[] {
  const warnings: string[] = [];
  if (!fit.converged) warnings.push("The fit did not converge. Priors or a simpler --model may help.");
  const parts = unlinkedParts(
    fit.rows,
    [...items.keys()].filter((item) => items[item].fixed),
  );
  if (parts.length > 1) {
    const named = parts.slice(0, NAMED).map((part) => `${counted(part.length, "item")} with ${items[part[0]].id}`);
    warnings.push(
      `The responses fall into ${parts.length} forms that nothing links (${named.join("; ")}${parts.length > NAMED ? "; …" : ""}). They have no learner or item in common, so difficulties and scores cannot be compared from one to another. Link them with common items, or with --anchors on each.`,
    );
  }
  for (const { id, flags } of items)
    for (const { kind, detail } of flags)
      if (kind === "anchor_misfit") warnings.push(`Anchor ${id} does not fit. ${detail}`);
  if (log.inSeveralCohorts > 0)
    warnings.push(
      `Found ${counted(log.inSeveralCohorts, "learner")} in more than one cohort. Each counts as one person, in the cohort named first. If cohorts reuse ids, give their learners ids of their own.`,
    );
  return warnings;
}
