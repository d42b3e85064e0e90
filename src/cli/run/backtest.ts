import { describeValues } from "../../calibration/bank/describe-values.ts";
import { counted } from "../../records/text.ts";
import { InputError } from "../../records/input-error.ts";
import { USUAL_STANDARD } from "../../records/mastery.ts";
import { Backtest } from "../../simulation/backtest/backtest.ts";
import { backtestJson, backtestText } from "../backtest/report.ts";
import type { BacktestOptions } from "../commands/backtest.ts";
import { prepareOutputs, writeOutput } from "../output-file.ts";
import { progress } from "../progress.ts";
import { describeSummary, nameOf, readResponseFile } from "../read-file.ts";

export async function runBacktest(file: string, options: BacktestOptions): Promise<void> {
  const out = options.predictions;
  const print = await prepareOutputs([file], [out, options.mastery], options.json);
  const run = new Backtest(options.mode, options.lag);
  if (options.mastery !== undefined) run.bank.standard = USUAL_STANDARD;
  const { batches, summary } = readResponseFile(file, options);
  const lines: string[] = [];
  const bar = progress("Responses");
  let responses = 0;
  try {
    for await (const batch of batches) {
      const predictions = batch.map((response) => run.add(response));
      if (out !== undefined) lines.push(predictions.map((p) => `${p.toPrecision(7)}\n`).join(""));
      bar.update((responses += batch.length));
    }
  } finally {
    bar.stop();
  }
  console.error(describeSummary(summary));
  const ungraded = responses - run.log.score.length;
  if (ungraded === responses)
    throw new InputError("no response has a score. Add a score, correct or marks column.", { file: nameOf(file) });
  if (ungraded > 0) console.error(`Predicted, but learned nothing from, ${counted(ungraded, "answer")} with no score.`);
  if (options.mastery !== undefined && run.mastered.every(Number.isNaN))
    throw new InputError("--mastery needs topics, and no response has one. Add a topic column.", {
      file: nameOf(file),
    });
  if (out !== undefined) await writeOutput(out, lines);
  if (options.mastery !== undefined)
    await writeOutput(options.mastery, [
      run.mastered.map((p) => `${Number.isNaN(p) ? "NaN" : p.toPrecision(7)}\n`).join(""),
    ]);

  const result = run.result();
  const findings = describeValues(run.bank.values);
  print(
    options.json
      ? JSON.stringify(backtestJson(run.log, result, findings, options))
      : backtestText(run.log, result, findings),
  );
}
