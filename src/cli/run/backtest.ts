import { statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { describeValues } from "../../calibration/bank/describe-values.ts";
import type { Learned } from "../../formats/api/learned.ts";
import { InputError } from "../../formats/input-error.ts";
import { Backtest, type BacktestResult } from "../../simulation/backtest/backtest.ts";
import type { Log } from "../../simulation/backtest/elo.ts";
import type { Skill } from "../../simulation/backtest/skill.ts";
import type { BacktestOptions } from "../commands/backtest.ts";
import { progress } from "../progress.ts";
import { describeSummary, nameOf, readResponseFile } from "../read-file.ts";
import { table } from "../table.ts";

export async function backtest(file: string, options: BacktestOptions): Promise<void> {
  const out = options.predictions;
  if (out !== undefined && isSameFile(file, out))
    throw new InputError("--predictions would overwrite the log. Give another path.", { file });
  const run = new Backtest(options.mode, options.lag);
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
  if (ungraded > 0)
    console.error(`${ungraded.toLocaleString("en")} answers have no score, so they are only predicted.`);
  if (out !== undefined) await writeFile(out, lines);

  const result = run.result();
  const findings = describeValues(run.bank.values);
  console.log(
    options.json ? JSON.stringify(toJson(run.log, result, findings, options)) : toText(run.log, result, findings),
  );
}

function isSameFile(one: string, other: string): boolean {
  const [a, b] = [one, other].map((path) => statSync(path, { throwIfNoEntry: false }));
  return a !== undefined && b !== undefined && a.isFile() && a.dev === b.dev && a.ino === b.ino;
}

function toJson(log: Log, result: BacktestResult, findings: Learned, { mode }: BacktestOptions): object {
  const skill = ({ auc, logLoss, rmse }: Skill): object => ({ auc, log_loss: logLoss, rmse });
  const { learnerK, learnerDecay, itemK, itemDecay } = result.tunedSteps;
  return {
    mode,
    responses: log.score.length,
    learners: log.learners,
    items: log.items,
    scored: result.scored,
    split: result.onTestSplit ? "test" : null,
    ...skill(result.itemwise),
    elo: skill(result.elo),
    tuned_elo: {
      ...skill(result.tunedElo),
      learner_k: learnerK,
      learner_decay: learnerDecay,
      item_k: itemK,
      item_decay: itemDecay,
    },
    learned: findings,
  };
}

function toText(log: Log, result: BacktestResult, findings: Learned): string {
  const row = (name: string, { auc, logLoss, rmse }: Skill): (string | number | null)[] => [name, auc, logLoss, rmse];
  const count = (value: number): string => value.toLocaleString("en");
  const scope = result.onTestSplit ? `the ${count(result.scored)} of the test split` : "all of them";
  const skills = [
    row("Itemwise", result.itemwise),
    row("Elo, tuned for this log", result.tunedElo),
    row("Elo, K = 1/(1 + 0.05n)", result.elo),
  ];
  const learned = [
    ["Mean difficulty", findings.difficulty_mean],
    ["Sd of difficulty", findings.difficulty_sd],
    ["Typical discrimination", findings.discrimination],
    ["Gain over a learner's first 100 responses", findings.practice_gain],
    ["Gain over their first 10 on a topic", findings.topic_gain],
    ["Sd of short-lived form", findings.form_sd],
    ["Correlation of time and difficulty", findings.time_correlation],
  ];
  return [
    `${count(log.score.length)} responses by ${count(log.learners)} learners to ${count(log.items)} items, each predicted before it was seen. Scored on ${scope}.`,
    table(["Model", "AUC", "log loss", "RMSE"], skills, 4),
    table(["Learned from the log", "value"], learned, 2),
  ].join("\n\n");
}
