import { counted } from "../../records/counted.ts";
import { csvText } from "../../formats/write.ts";
import { type Cell, table } from "../table.ts";
import type { CalibratedItem, Calibration } from "./calibration.ts";

const ITEMS_SHOWN = 500;

const COLUMNS: Record<string, (item: CalibratedItem) => Cell> = {
  id: (item) => item.id,
  a: (item) => item.discrimination,
  a_se: (item) => item.discrimination_sd || null,
  b: (item) => item.difficulty.mean,
  b_se: (item) => item.difficulty.sd || null,
  c: (item) => item.guessing,
  c_se: (item) => item.guessing_sd || null,
  responses: (item) => item.responses,
  facility: (item) => item.facility,
  flags: (item) => item.flags.map(({ kind }) => kind).join(" "),
};

function itemRows(items: CalibratedItem[]): [string[], Cell[][]] {
  const guessing = items.some((item) => item.guessing > 0);
  const header = Object.keys(COLUMNS).filter((name) => guessing || !name.startsWith("c"));
  return [header, items.map((item) => header.map((name) => COLUMNS[name](item)))];
}

export function itemsCsv({ items }: Calibration): string {
  return csvText(...itemRows(items));
}

export function scoresCsv({ scores }: Calibration): string {
  const rows = scores.map(({ id, ability, items }) => [id, ability.mean, ability.sd, items]);
  return csvText(["learner", "ability", "ability_sd", "items"], rows);
}

/** The fit, for people. */
export function describeCalibration(calibration: Calibration): string {
  const { items, model, learners, population } = calibration;
  return [
    table(...itemRows(items.slice(0, ITEMS_SHOWN))),
    ...(items.length > ITEMS_SHOWN
      ? [`… and ${items.length - ITEMS_SHOWN} more. --out and --json give them all.`]
      : []),
    "",
    `${model.toUpperCase()} (a: discrimination, b: difficulty), log likelihood ${calibration.log_likelihood.toFixed(3)} after ${counted(calibration.iterations, "iteration")}.`,
    `${counted(learners, "learner")} with mean ${population.mean.toFixed(2)} and sd ${population.sd.toFixed(2)}; reliability ${calibration.reliability.toFixed(3)}. --scores writes their scores.`,
  ].join("\n");
}
