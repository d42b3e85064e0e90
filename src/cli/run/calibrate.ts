import { basename } from "node:path";
import { type Anchors, misfitAnchors } from "../../calibration/batch/anchor-fit.ts";
import { type Fit, fit } from "../../calibration/batch/fit.ts";
import { counted } from "../../records/text.ts";
import { numberCohorts, readAnchors, readLog } from "../calibrate/read-log.ts";
import { calibrationOf } from "../calibrate/calibration.ts";
import { ResponseDetails } from "../calibrate/response-details.ts";
import { describeCalibration, itemsCsv, scoresCsv } from "../calibrate/tables.ts";
import type { CalibrateOptions } from "../commands/calibrate.ts";
import { prepareOutputs, writeOutput } from "../output-file.ts";
import { progress } from "../progress.ts";

export async function runCalibrate(file: string, options: CalibrateOptions): Promise<void> {
  const { model, priors, repeats, anchors, out, scores, report } = options;
  const print = await prepareOutputs([file, anchors], [out, scores, report], options.json);
  const details = new ResponseDetails(report !== undefined);
  const log = await readLog(file, options, details.observe);
  const fixed = anchors === undefined ? undefined : await readAnchors(anchors, log.items);
  const { names, numbers: cohorts } = numberCohorts(log, options.reference);

  const bar = progress("Fitting, iteration");
  const fitWith = (held?: Anchors): Fit =>
    fit(log.columns, { model, priors, repeats, fixed: held, cohorts, weighMarks: true }, ({ iterations }) =>
      bar.update(iterations),
    );
  const fitted = fitWith(fixed);
  const misfits = fixed ? misfitAnchors(fitted, fixed, fitWith) : new Map<number, never>();
  bar.stop();
  const calibration = calibrationOf(log, fitted, model, names, misfits, details.choices);
  if (calibration.repeats > 0)
    console.error(
      `Found ${counted(calibration.repeats, "repeat")}. The fit uses the ${repeats} of a learner's attempts; see --repeats.`,
    );
  for (const warning of calibration.warnings) console.error(warning);

  if (out !== undefined) await writeOutput(out, itemsCsv(calibration));
  if (scores !== undefined) await writeOutput(scores, scoresCsv(calibration));
  if (report !== undefined) {
    const { reportPage } = await import("../calibrate/report/page.ts");
    await writeOutput(report, reportPage(basename(log.summary.file), calibration, fitted, details));
  }
  print(options.json ? JSON.stringify({ ...calibration, file: log.summary }) : describeCalibration(calibration));
}
