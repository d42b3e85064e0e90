import { type Command, Option } from "commander";
import type { Model, Repeats } from "../../calibration/batch/fit.ts";
import { addReadOptions, type ReadOptions } from "../read-options.ts";

export interface CalibrateOptions extends ReadOptions {
  model: Model;
  priors: boolean;
  repeats: Repeats;
  anchors?: string;
  reference?: string;
  out?: string;
  scores?: string;
  report?: string;
  json?: boolean;
}

export function addCalibrate(program: Command): void {
  const command = program
    .command("calibrate")
    .description("fit item parameters and learners' scores")
    .argument("<file>", "responses; - is standard input")
    .addOption(new Option("--model <model>", "the response model").choices(["1pl", "2pl", "3pl"]).default("2pl"))
    .option("--no-priors", "fit by plain marginal maximum likelihood")
    .addOption(
      new Option("--repeats <which>", "what counts of a learner's attempts at one item")
        .choices(["first", "last", "mean"])
        .default("first"),
    )
    .option("--anchors <file>", "items whose parameters stay fixed and set the scale")
    .option("--reference <cohort>", "the cohort that sets the scale; by default the largest")
    .option("--out <csv>", "write the items' parameters")
    .option("--scores <csv>", "write the learners' scores")
    .option("--report <html>", "write an item analysis as one standalone page")
    .option("--json", "print one JSON document");
  addReadOptions(command, "responses").action(async (file: string, options: CalibrateOptions) =>
    (await import("../run/calibrate.ts")).runCalibrate(file, options),
  );
}
