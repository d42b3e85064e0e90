import { type Command, Option } from "commander";
import type { Mode } from "../../records/settings.ts";
import { numberOption } from "../options.ts";
import { addReadOptions, type ReadOptions } from "../read-options.ts";

export interface BacktestOptions extends ReadOptions {
  mode: Mode;
  predictions?: string;
  mastery?: string;
  lag: number;
  json?: boolean;
}

export function addBacktest(program: Command): void {
  const command = program
    .command("backtest")
    .description("replay a log through the online model, beside Elo")
    .argument("<file>", "responses in time order; - is standard input")
    .addOption(
      new Option("--mode <mode>", "learners improve in practice, and not in an assessment")
        .choices(["practice", "assessment"])
        .default("practice"),
    )
    .option("--predictions <file>", "write one probability a line, one line for each response")
    .option("--mastery <file>", "write a line for each response: the probability beforehand that its topic is mastered")
    .option("--lag <n>", "responses that pass before items' estimates see them", numberOption(1, 1e6, "whole"), 1)
    .option("--json", "print one JSON document");
  addReadOptions(command, "responses")
    .addHelpText("after", "\nIf any row's split is test, only those rows are scored.")
    .action(async (file: string, options: BacktestOptions) =>
      (await import("../run/backtest.ts")).runBacktest(file, options),
    );
}
