import type { Learned } from "../../records/learned.ts";
import { counted, grouped } from "../../records/text.ts";
import type { BacktestResult } from "../../simulation/backtest/backtest.ts";
import type { ResponseLog } from "../../simulation/backtest/response-log.ts";
import type { Skill } from "../../simulation/backtest/skill.ts";
import type { BacktestOptions } from "../commands/backtest.ts";
import { table } from "../table.ts";

export function backtestJson(
  log: ResponseLog,
  result: BacktestResult,
  findings: Learned,
  { mode }: BacktestOptions,
): object {
  const skill = ({ auc, logLoss, rmse }: Skill): object => ({ auc, log_loss: logLoss, rmse });
  const { learnerK, learnerDecay, itemK, itemDecay } = result.tunedSteps;
  return {
    mode,
    responses: log.graded,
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

export function backtestText(log: ResponseLog, result: BacktestResult, findings: Learned): string {
  const row = (name: string, { auc, logLoss, rmse }: Skill): (string | number | null)[] => [name, auc, logLoss, rmse];
  const scope = result.onTestSplit ? `the ${grouped(result.scored)} of the test split` : "all of them";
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
    `${counted(log.graded, "response")} by ${counted(log.learners, "learner")} to ${counted(log.items, "item")}, each predicted before it was seen. Scored on ${scope}.`,
    table(["Model", "AUC", "log loss", "RMSE"], skills, 4),
    table(["Learned from the log", "value"], learned, 2),
  ].join("\n\n");
}
