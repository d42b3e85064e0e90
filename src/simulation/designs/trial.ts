import type { ItemDescription } from "../../calibration/bank-model.ts";
import { fit } from "../../calibration/batch/fit.ts";
import type { Belief } from "../../maths/gaussian.ts";
import { mean } from "../../maths/statistics.ts";
import type { Mode } from "../../records/settings.ts";
import { accuracy } from "../closed-loop/accuracy.ts";
import { LocalBank } from "../local-bank.ts";
import type { DesignLog } from "./designs.ts";

/** How a live bank did on a log, beside the batch fit of the same rows. */
export interface Trial {
  error: number;
  calibrateError: number;
  cover: number;
  /** The share of items with a flag. All are sound. */
  flagged: number;
}

type Estimate = Pick<ItemDescription, "difficulty"> & { flags: unknown[] };

/** A bank with default settings that has taken a log row by row, and fallen quiet. */
export function bankAfter({ rows }: DesignLog, mode: Mode): LocalBank {
  const bank = new LocalBank(mode, 20);
  const known = new Set<number>();
  for (const { learner, topic, ...response } of rows) {
    if (!known.has(response.item)) bank.specify(response.item, { topics: topic === undefined ? [] : [topic] });
    known.add(response.item);
    bank.respond(learner, response);
  }
  bank.flush();
  return bank;
}

export function judge(log: DesignLog, estimates: Estimate[]): Trial {
  const live = accuracy(
    estimates.map(({ difficulty }) => difficulty),
    log.difficulties,
  );
  return {
    error: live.rmse,
    calibrateError: accuracy(calibrated(log), log.difficulties).rmse,
    cover: live.coverage,
    flagged: mean(estimates.map(({ flags }) => Number(flags.length > 0))),
  };
}

export function meanTrial(trials: Trial[]): Trial {
  const of = (figure: keyof Trial): number => mean(trials.map((trial) => trial[figure]));
  return { error: of("error"), calibrateError: of("calibrateError"), cover: of("cover"), flagged: of("flagged") };
}

function calibrated({ rows, difficulties }: DesignLog): Belief[] {
  const learner = Int32Array.from(rows, (row) => row.learner);
  const result = fit({
    learner,
    item: Int32Array.from(rows, ({ item }) => item),
    score: Float32Array.from(rows, ({ score }) => score),
    learners: 1 + learner.reduce((most, id) => Math.max(most, id)),
    items: difficulties.length,
  });
  return difficulties.map((_, item) => result.item(item).difficulty);
}
