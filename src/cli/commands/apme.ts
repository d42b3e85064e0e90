import { type Command, Option } from "commander";
import type { Scaling } from "../../calibration/apme/bandit.ts";
import { numberOption } from "../options.ts";
import { addReadOptions, type ReadOptions } from "../read-options.ts";

export interface ApmeOptions extends ReadOptions {
  alpha?: number;
  items: number;
  scaling: Scaling;
  steps: number;
  runs: number;
  seed: number;
  plots?: string;
  json?: boolean;
}

export function addApme(program: Command): void {
  const command = program
    .command("apme")
    .description("run the APME method: efficiency and a bandit")
    .argument("<file>", "responses, or a table of counts with a row an item; - is standard input")
    .option(
      "--alpha <n>",
      "multiplies efficiency (default: 1, or the paper's 100000 for counts)",
      numberOption(1e-9, 1e12),
    )
    .option(
      "--items <n>",
      "the bandit's arms are this many of the most answered items",
      numberOption(1, 1000, "whole"),
      24,
    )
    .addOption(
      new Option("--scaling <scaling>", "how psi becomes a chance of reward")
        .choices(["share", "min-max", "min-max-share"])
        .default("min-max-share"),
    )
    .option("--steps <n>", "pulls in one run", numberOption(1, 1e7, "whole"), 10_000)
    .option("--runs <n>", "runs of the bandit", numberOption(1, 1e6, "whole"), 100)
    .option("--seed <n>", "the same seed gives the same result", numberOption(0, 2 ** 31 - 1, "whole"), 1)
    .option("--plots <folder>", "write SVG plots to this folder")
    .option("--json", "print one JSON document");
  addReadOptions(command, "responses").action(async (file: string, options: ApmeOptions) =>
    (await import("../run/apme.ts")).runApme(file, options),
  );
}
