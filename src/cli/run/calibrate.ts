import { statSync, writeFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { fit } from "../../calibration/batch/fit.ts";
import { InputError } from "../../formats/input-error.ts";
import { readAnchors } from "../calibrate/anchors.ts";
import { calibrationOf } from "../calibrate/calibration.ts";
import { readLog } from "../calibrate/read-log.ts";
import { ResponseDetails } from "../calibrate/report/response-details.ts";
import { describeCalibration, itemsCsv, scoresCsv } from "../calibrate/tables.ts";
import type { CalibrateOptions } from "../commands/calibrate.ts";
import { progress } from "../progress.ts";

export async function calibrate(file: string, options: CalibrateOptions): Promise<void> {
  const { model, priors, repeats, anchors, out, scores, report } = options;
  refuseOverwriting([file, anchors], [out, scores, report]);
  const details = report === undefined ? undefined : new ResponseDetails();
  const log = await readLog(file, options, details?.observe);
  const fixed = anchors === undefined ? undefined : await readAnchors(anchors, log.items);

  const bar = progress("Fitting, iteration");
  const fitted = fit(log.columns, { model, priors, repeats, fixed }, ({ iterations }) => bar.update(iterations));
  bar.stop();
  const calibration = calibrationOf(log, fitted, model);
  if (calibration.repeats > 0)
    console.error(
      `${calibration.repeats} responses are repeats. The fit uses the ${repeats} of a learner's attempts; see --repeats.`,
    );
  if (!fitted.converged) console.error("The fit did not converge. Priors or a simpler --model may help.");

  if (out !== undefined) writeFileSync(out, itemsCsv(calibration));
  if (scores !== undefined) writeFileSync(scores, scoresCsv(calibration));
  if (report !== undefined) {
    const { reportPage } = await import("../calibrate/report/page.ts");
    writeFileSync(report, reportPage(basename(log.summary.file), calibration, fitted, details!));
  }
  console.log(options.json ? JSON.stringify({ ...calibration, file: log.summary }) : describeCalibration(calibration));
}

function refuseOverwriting(inputs: (string | undefined)[], outputs: (string | undefined)[]): void {
  const identity = (path: string): string => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? `${stats.dev} ${stats.ino}` : resolve(path);
  };
  const used = new Set(inputs.filter((path) => path !== undefined).map(identity));
  for (const path of outputs.filter((output) => output !== undefined)) {
    if (used.has(identity(path)))
      throw new InputError("is named twice, and would be overwritten. Choose another name.", { file: path });
    used.add(identity(path));
  }
}
