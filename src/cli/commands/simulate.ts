import { type Command, Option } from "commander";
import { LIMITS } from "../../records/limits.ts";
import type { Mode } from "../../records/settings.ts";
import { WORLDS, type WorldName } from "../../simulation/closed-loop/world-names.ts";
import { type DesignName, DESIGNS } from "../../simulation/designs/design-names.ts";
import { numberOption } from "../options.ts";

export interface SimulateOptions {
  mode: Mode;
  policy: "thompson" | "apme";
  world: WorldName;
  designs?: DesignName[] | true;
  items: number;
  parameters?: string;
  calibrated?: boolean;
  priorR2: number;
  responsesPerItem: number;
  answers: number;
  learners?: number;
  targetSuccess: number;
  stopSd?: number;
  maxItems?: number;
  cut?: number;
  maxExposure: number;
  lag: number;
  seed: number;
  baselines: boolean;
  plots?: string;
  json?: boolean;
}

export function addSimulate(program: Command): void {
  const listed = (names: Record<string, string>): string =>
    Object.entries(names)
      .map(([name, about]) => `  ${name.padEnd(16)}${about}`)
      .join("\n");
  program
    .command("simulate")
    .description("study a policy on simulated learners, beside Elo")
    .addOption(new Option("--mode <mode>", "the bank's mode").choices(["practice", "assessment"]).default("practice"))
    .addOption(new Option("--policy <policy>", "the practice policy").choices(["thompson", "apme"]).default("thompson"))
    .addOption(
      new Option("--world <world>", "how learners really behave").choices(Object.keys(WORLDS)).default("plain"),
    )
    .addOption(
      new Option("--designs [names...]", "study fixed quizzes and courses instead, beside calibrate (default: all)")
        .choices(Object.keys(DESIGNS))
        .conflicts(["world", "items", "parameters", "calibrated", "priorR2", "responsesPerItem", "learners", "plots"]),
    )
    .option("--items <n>", "items to generate", numberOption(2, LIMITS.itemsPerBank, "whole"), 1000)
    .addOption(new Option("--parameters <file>", "take the true items from a file of a, b and c").conflicts("items"))
    .option("--calibrated", "tell the bank the true parameters")
    .addOption(
      new Option("--prior-r2 <share>", "give each item a prior of this skill")
        .argParser(numberOption(0, 0.99))
        .default(0)
        .conflicts("calibrated"),
    )
    .option("--responses-per-item <n>", "how long the run is", numberOption(1, 100_000, "whole"), 160)
    .option("--answers <n>", "answers in one practice visit", numberOption(1, 10_000, "whole"), 20)
    .option("--learners <n>", "learners who keep returning (default: all are new)", numberOption(1, 1e6, "whole"))
    .option("--target-success <rate>", "the success rate that practice aims for", numberOption(0.05, 0.98), 0.7)
    .option("--stop-sd <sd>", "end a test at this standard error", numberOption(0.01, 10))
    .option("--max-items <n>", "end a test at this length", numberOption(1, 1000, "whole"))
    .option("--cut <ability>", "end a test once ability is clearly on one side of this", numberOption(-10, 10))
    .option("--max-exposure <share>", "the largest share of tests for one item", numberOption(0.001, 1), 1)
    .option("--lag <n>", "responses before selection sees their effect on items", numberOption(1, 1e5, "whole"), 20)
    .option("--seed <n>", "the same seed gives the same result", numberOption(0, 2 ** 31 - 1, "whole"), 1)
    .option("--no-baselines", "run Itemwise alone")
    .option("--plots <folder>", "write SVG plots to this folder")
    .option("--json", "print one JSON document")
    .addHelpText("after", `\nWorlds:\n${listed(WORLDS)}\n\nDesigns:\n${listed(DESIGNS)}`)
    .action(async (options: SimulateOptions) => (await import("../run/simulate.ts")).runSimulate(options));
}
