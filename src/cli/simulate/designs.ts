import type { Mode } from "../../records/settings.ts";
import { type DesignName, DESIGNS } from "../../simulation/designs/design-names.ts";
import { designLog } from "../../simulation/designs/designs.ts";
import { bankAfter, judge, meanTrial, type Trial } from "../../simulation/designs/trial.ts";
import { progress } from "../progress.ts";
import { table } from "../table.ts";

const SEEDS = 4;

/** Each design's figures, averaged over four seeds from `seed` on, as a table or as JSON. */
export function designsReport(names: DesignName[], mode: Mode, seed: number, json: boolean): string {
  const bar = progress("Simulating", names.length);
  const trials = names.map((name, done): Trial => {
    bar.update(done);
    return meanTrial(
      Array.from({ length: SEEDS }, (_, offset) => {
        const log = designLog(name, seed + offset);
        const { model } = bankAfter(log, mode);
        return judge(
          log,
          log.difficulties.map((_, item) => model.describe(item)),
        );
      }),
    );
  });
  bar.stop();
  const rows = trials.map(({ error, calibrateError, cover, flagged }, at) => ({
    design: names[at],
    error,
    calibrate_error: calibrateError,
    cover,
    flagged,
  }));
  if (json) return JSON.stringify({ mode, seed, seeds: SEEDS, designs: rows });
  return table(
    ["Design", "error", "calibrate's", "90% cover", "flagged"],
    rows.map(({ design, ...figures }) => [DESIGNS[design], ...Object.values(figures)]),
    2,
  );
}
