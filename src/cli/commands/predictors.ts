import { InvalidArgumentError, Option, type Command } from "commander";
import { ABLATIONS, LEARNERS, type Ablation } from "../../coldstart/choices.ts";
import { numberOption } from "../options.ts";
import { addReadOptions } from "../read-options.ts";
import { addReasonerOptions, requestOptions } from "../reasoner-options.ts";

const list = (text: string): string[] => text.split(",").map((name) => name.trim());

function ablationList(text: string): Ablation[] {
  const names = new Set(text === "all" ? ABLATIONS : list(text));
  const ablations = ABLATIONS.filter((name) => names.has(name));
  if (ablations.length === names.size) return ablations;
  throw new InvalidArgumentError(`Give all, or some of ${ABLATIONS.join(", ")}, separated by commas.`);
}

const kindOption = (about: string): Option =>
  new Option("--predictor <kind>", about).choices(["grouped", "paper"]).default("grouped");
const foldsOption = (): Option =>
  new Option("--folds <n>", "folds, for items that name none").argParser(numberOption(2, 20, "whole")).default(5);

export function addPredictorCommands(program: Command): void {
  const onItems = (name: string, about: string): Command =>
    program
      .command(name)
      .description(about)
      .argument("<items>", "a file of items; - is standard input")
      .option("--json", "print one JSON document");
  const withTraces = (command: Command): Command => addReadOptions(addReasonerOptions(command), "items");
  const fitting = (command: Command): Command =>
    withTraces(
      command
        .addOption(new Option("--learner <name>", "fix the learner of the paper's recipe").choices(LEARNERS))
        .option("--only-models <names>", "use only these models' traces", list)
        .option("--only-profiles <names>", "use only these profiles' traces", list)
        .option("--max-items <n>", "the most items to fit on", numberOption(20, 10_000, "whole"), 3000),
    );

  fitting(
    onItems("train", "fit a predictor on items that have a label")
      .requiredOption("--out <model>", "where to write the model")
      .addOption(kindOption("the grouped ridge, or the paper's recipe")),
  ).action(async (path, options) => (await import("../run/train.ts")).runTrain(path, options));

  withTraces(
    onItems("predict", "predict each item's difficulty")
      .option("--model <model>", "a model from train (default: the starter predictor)")
      .option("--out <csv>", "also write the predictions as CSV"),
  ).action(async (path, options) => (await import("../run/predict.ts")).runPredict(path, options));

  fitting(
    onItems("evaluate", "cross-validate the predictors, beside baselines")
      .option("--ablate <what>", `all, or some of ${ABLATIONS.join(",")}`, ablationList)
      .addOption(kindOption("the predictor to ablate"))
      .option("--train-size <n>", "train on only so many items in each fold", numberOption(5, 1e6, "whole"))
      .addOption(foldsOption()),
  ).action(async (path, options) => (await import("../run/evaluate.ts")).runEvaluate(path, options));

  fitting(
    onItems("explain", "show which features predict difficulty, and how")
      .option("--plots <folder>", "write SVG plots of lengths, episodes and transitions by level")
      .addOption(foldsOption()),
  ).action(async (path, options) => (await import("../run/explain.ts")).runExplain(path, options));

  addReadOptions(
    onItems("audit", "test whether surface features predict difficulty")
      .option("--permutations <n>", "label shuffles in the test", numberOption(20, 10_000, "whole"), 200)
      .addOption(foldsOption()),
    "items",
  ).action(async (path, options) => (await import("../run/audit.ts")).runAudit(path, options));

  const doctor = program
    .command("doctor")
    .description("solve one item on the configured reasoner, and say what works, what it costs and what to change")
    .option("--json", "print one JSON document")
    .action(async (options) => (await import("../run/doctor.ts")).runDoctor(options));
  for (const option of requestOptions()) doctor.addOption(option);
}
