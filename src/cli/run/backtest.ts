import { describeValues } from "../../calibration/bank/describe-values.ts";
import { counted } from "../../records/text.ts";
import { InputError } from "../../records/input-error.ts";
import { USUAL_STANDARD } from "../../records/mastery.ts";
import { judgeReplay, replay } from "../../simulation/backtest/backtest.ts";
import { ResponseLog } from "../../simulation/backtest/response-log.ts";
import { backtestJson, backtestText } from "../backtest/report.ts";
import type { BacktestOptions } from "../commands/backtest.ts";
import { prepareOutputs, writeOutput } from "../output-file.ts";
import { progress } from "../progress.ts";
import { describeSummary, nameOf, readResponseFile } from "../read-file.ts";

export async function runBacktest(file: string, options: BacktestOptions): Promise<void> {
  const out = options.predictions;
  const print = await prepareOutputs([file], [out, options.mastery], options.json);
  const { batches, summary } = readResponseFile(file, options);
  const log = new ResponseLog();
  const reading = progress("Read");
  try {
    for await (const batch of batches) {
      for (const response of batch) log.add(response);
      reading.update(log.length);
    }
  } finally {
    reading.stop();
  }
  log.close();
  console.error(describeSummary(summary));
  if (log.graded === 0)
    throw new InputError("no response has a score. Add a score, correct or marks column.", { file: nameOf(file) });
  if (options.mastery !== undefined && !log.topics.some((topics) => topics.length > 0))
    throw new InputError("--mastery needs topics, and no response has one. Add a topic column.", {
      file: nameOf(file),
    });
  const ungraded = log.length - log.graded;
  if (ungraded > 0) console.error(`Predicted, but learned nothing from, ${counted(ungraded, "answer")} with no score.`);

  const replaying = progress("Replayed", log.length);
  const { predictions, mastered, values } = replay(log, {
    mode: options.mode,
    lag: options.lag,
    standard: options.mastery === undefined ? undefined : USUAL_STANDARD,
    onProgress: (rows) => replaying.update(rows),
  });
  replaying.stop();
  if (out !== undefined) await writeOutput(out, lines(predictions));
  if (options.mastery !== undefined) await writeOutput(options.mastery, lines(mastered));

  const result = judgeReplay(log, predictions);
  const findings = describeValues(values);
  print(
    options.json ? JSON.stringify(backtestJson(log, result, findings, options)) : backtestText(log, result, findings),
  );
}

const LINES_A_WRITE = 10_000;

function* lines(probabilities: Float32Array): Generator<string> {
  for (let from = 0; from < probabilities.length; from += LINES_A_WRITE)
    yield Array.from(probabilities.subarray(from, from + LINES_A_WRITE), (p) => `${p.toPrecision(7)}\n`).join("");
}
