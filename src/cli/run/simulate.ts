import { calibrationOf } from "../../records/calibration.ts";
import { grouped } from "../../records/text.ts";
import { InputError } from "../../records/input-error.ts";
import type { SelectionSettings } from "../../selection/selection.ts";
import { type Scenario, scenarioWith, type TrueItem } from "../../simulation/closed-loop/scenario.ts";
import { runStudy, STUDY_LOOPS } from "../../simulation/closed-loop/study.ts";
import { type DesignName, DESIGNS } from "../../simulation/designs/design-names.ts";
import type { SimulateOptions } from "../commands/simulate.ts";
import { makeFolder } from "../output-file.ts";
import { progress } from "../progress.ts";
import { studyJson, studyText } from "../simulate/report.ts";
import { printable } from "../table.ts";

/** A run keeps every learner, and their memory of each item that they saw. */
const MOST_RESPONSES = 5_000_000;
const MOST_VISITS = 500_000;

export async function runSimulate(options: SimulateOptions): Promise<void> {
  const { designs, mode, seed, json = false } = options;
  if (designs) {
    const names = designs === true ? (Object.keys(DESIGNS) as DesignName[]) : designs;
    return console.log((await import("../simulate/designs.ts")).designsReport(names, mode, seed, json));
  }
  const scenario = await scenarioFrom(options);
  if (options.plots !== undefined) await makeFolder(options.plots);
  const bar = progress("Simulating", options.baselines ? STUDY_LOOPS : 1);
  let loops = 0;
  const study = runStudy(scenario, options.baselines, () => bar.update(++loops));
  bar.stop();
  if (options.plots !== undefined) {
    const paths = await (await import("../simulate/plots.ts")).writePlots(options.plots, scenario, study);
    console.error(`Wrote ${paths.join(", ")}.`);
  }
  console.log(options.json ? JSON.stringify(studyJson(scenario, study)) : studyText(scenario, study));
}

async function scenarioFrom(options: SimulateOptions): Promise<Scenario> {
  const { world, priorR2, responsesPerItem, answers, learners, lag, seed, calibrated = false } = options;
  const items = options.parameters === undefined ? options.items : await readTrueItems(options.parameters);
  const size = typeof items === "number" ? items : items.length;
  const length = options.mode === "practice" ? answers : (options.maxItems ?? Infinity);
  const limit = Math.min(MOST_RESPONSES, MOST_VISITS * length);
  if (size * responsesPerItem > limit) {
    const [asked, most] = [size * responsesPerItem, limit].map(grouped);
    throw new InputError(
      `That is ${asked} responses, and this run holds ${most}. Lower --items or --responses-per-item.`,
    );
  }
  const given = { world, items, calibrated, priorR2, responsesPerItem, answers, learners, lag, seed };
  return scenarioWith(given, settingsFrom(options));
}

async function readTrueItems(path: string): Promise<TrueItem[]> {
  const { items, summary } = await (await import("../read-file.ts")).readItemFile(path, {});
  const place = { file: summary.file };
  if (items.length < 2)
    throw new InputError(`a simulation needs at least 2 items, and this has ${items.length}.`, place);
  const numbers = new Map<string, number>();
  return items.map(({ id, topics = [], ...item }) => {
    const parameters = calibrationOf(item);
    if (!parameters) throw new InputError(`item ${printable(id)} has no difficulty. Give each item a b.`, place);
    for (const topic of topics) if (!numbers.has(topic)) numbers.set(topic, numbers.size);
    return { a: parameters.a ?? 1, b: parameters.b, c: parameters.c ?? 0, topics: topics.map((t) => numbers.get(t)!) };
  });
}

function settingsFrom(options: SimulateOptions): Partial<SelectionSettings> {
  const { mode, policy, targetSuccess, stopSd, maxItems, cut, maxExposure } = options;
  const hasStop = stopSd !== undefined || maxItems !== undefined || cut !== undefined;
  if (mode === "practice" && (hasStop || maxExposure < 1)) {
    throw new InputError("--stop-sd, --max-items, --cut and --max-exposure apply to tests. Add --mode assessment.");
  }
  if (mode === "assessment" && policy === "apme") {
    throw new InputError("--policy apme applies to practice. Leave out --mode assessment.");
  }
  const settings = { mode, policy, target_success: targetSuccess, max_exposure: maxExposure };
  return hasStop ? { ...settings, stop: { sd: stopSd, max_items: maxItems ?? 50, cut } } : settings;
}
