import { counted } from "../../records/text.ts";
import { csvText } from "../../formats/write.ts";
import { type Cell, printable, table } from "../table.ts";
import { type CalibratedItem, type Calibration, clearestDif } from "./calibration.ts";

const ITEMS_SHOWN = 500;
const FLAGS_EXPLAINED = 20;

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
  weight: (item) => item.weight,
  dif: (item) => clearestDif(item)?.size ?? null,
  dif_se: (item) => clearestDif(item)?.sd ?? null,
  dif_delta: (item) => clearestDif(item)?.delta ?? null,
  dif_cohort: (item) => clearestDif(item)?.cohort ?? null,
  flags: (item) => [...new Set(item.flags.map(({ kind }) => kind))].join(" "),
};

function itemRows(items: CalibratedItem[]): [string[], Cell[][]] {
  const unused = [
    ...(items.some(({ guessing }) => guessing > 0) ? [] : ["c", "c_se"]),
    ...(items.some(({ weight }) => weight !== 1) ? [] : ["weight"]),
    ...(items.some(({ dif }) => dif.length > 0) ? [] : ["dif", "dif_se", "dif_delta", "dif_cohort"]),
  ];
  const header = Object.keys(COLUMNS).filter((name) => !unused.includes(name));
  return [header, items.map((item) => header.map((name) => COLUMNS[name](item)))];
}

export function itemsCsv({ items }: Calibration): string {
  return csvText(...itemRows(items));
}

export function scoresCsv({ scores, cohorts }: Calibration): string {
  const header = ["learner", "ability", "ability_sd", "items", ...(cohorts.length > 0 ? ["cohort"] : [])];
  const rows = scores.map(({ id, ability, items, cohort }) => [id, ability.mean, ability.sd, items, cohort]);
  return csvText(
    header,
    rows.map((row) => row.slice(0, header.length)),
  );
}

function explainedFlags(items: CalibratedItem[]): string[] {
  const lines = items.flatMap(({ id, flags }) => flags.map(({ detail }) => printable(`${id}: ${detail}`)));
  const more = lines.length - FLAGS_EXPLAINED;
  if (more > 0) lines.splice(FLAGS_EXPLAINED, more, `… and ${counted(more, "more flag")}. --json explains them all.`);
  return lines.length > 0 ? [...lines, ""] : [];
}

/** The fit, for people. */
export function describeCalibration(calibration: Calibration): string {
  const { items, model, learners, population, cohorts } = calibration;
  const spread =
    cohorts.length > 0
      ? `in ${counted(cohorts.length, "cohort")}`
      : `with mean ${population.mean.toFixed(2)} and sd ${population.sd.toFixed(2)}`;
  const cohortRows = cohorts.map((one) => [one.cohort, one.learners, one.mean, one.sd]);
  return [
    table(...itemRows(items.slice(0, ITEMS_SHOWN))),
    ...(items.length > ITEMS_SHOWN
      ? [`… and ${items.length - ITEMS_SHOWN} more. --out and --json give them all.`]
      : []),
    "",
    ...explainedFlags(items),
    ...(cohorts.length > 0
      ? [
          table(["cohort", "learners", "mean", "sd"], cohortRows),
          "dif is how many logits harder an item is for that cohort than for other learners of the same ability.",
          "dif_delta is the Mantel-Haenszel delta, which is above 0 where the item favours the cohort.",
          "",
        ]
      : []),
    `${model.toUpperCase()} (a: discrimination, b: difficulty), log likelihood ${calibration.log_likelihood.toFixed(3)} after ${counted(calibration.iterations, "iteration")}.`,
    `${counted(learners, "learner")} ${spread}; reliability ${calibration.reliability.toFixed(3)}. --scores writes their scores.`,
  ].join("\n");
}
