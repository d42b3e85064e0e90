import { basename } from "node:path";
import { sdWithTraces } from "../../coldstart/predictors/conditions.ts";
import type { Predictor } from "../../coldstart/predictors/model.ts";
import { trainPredictor } from "../../coldstart/predictors/train.ts";
import { LEAST_GROUPS, LEAST_ITEMS } from "../../coldstart/predictors/validation.ts";
import { counted } from "../../records/text.ts";
import { loadExamples, type ExampleOptions } from "../predictors/load.ts";
import { resultCache } from "../predictors/result-cache.ts";
import { prepareOutputs, writeOutput } from "../output-file.ts";
import { nameOf } from "../read-file.ts";
import { table } from "../table.ts";

interface TrainCommandOptions extends ExampleOptions {
  out: string;
  predictor: "grouped" | "paper";
}

function describe(model: Predictor): string {
  const { skill, baseline, trained_on: trainedOn } = model;
  if (!skill.skilled) {
    return (
      `No skill: on ${counted(trainedOn.items, "item")} the predictor did not beat the mean out of fold, so the model predicts the mean, ` +
      `${baseline.mean.toFixed(2)}, with sd ${baseline.sd.toFixed(2)}.\n` +
      `More items or traces may help. It takes at least ${LEAST_ITEMS} items, in ${LEAST_GROUPS} groups or more.`
    );
  }
  const name = model.kind === "paper" ? `the paper's recipe (${model.recipe.learner.name})` : "the grouped ridge";
  const counts = [...new Set(model.conditions.map(({ traces }) => traces))];
  return [
    `Trained ${name} on ${counted(trainedOn.items, "item")}, ${trainedOn.embeddings > 0 ? "with" : "without"} embeddings. Out of fold:`,
    table(
      ["R²", "RMSE", "Spearman", "accuracy", "macro-F1", "90% coverage"],
      [[skill.r2, skill.rmse, skill.spearman, skill.accuracy, skill.macro_f1, skill.coverage]],
    ),
    table(
      ["predicting from", "sd"],
      [
        ["the mean", baseline.sd],
        ...counts.map((count) => [count === 0 ? "text alone" : counted(count, "trace"), sdWithTraces(model, count)]),
      ],
    ),
    ...(model.kind === "grouped" && model.raters.length > 0
      ? [
          table(
            ["rater", "items", "correlation", "used"],
            model.raters.map(({ by, items, correlation, weight }) => [
              by,
              items,
              correlation,
              weight > 0 ? "yes" : "no",
            ]),
          ),
        ]
      : []),
  ].join("\n\n");
}

export async function runTrain(path: string, options: TrainCommandOptions): Promise<void> {
  const { out, predictor: kind, learner, maxItems } = options;
  const print = await prepareOutputs([path], [out], options.json);
  const { scale, examples } = await loadExamples(path, options);
  const settings = { scale, kind, learner, maxItems, fileOrder: true, source: basename(nameOf(path)) };
  const kept = (await resultCache<Predictor>("models"))([examples, settings]);
  let model = await kept.get();
  if (!model) await kept.put((model = trainPredictor(examples, settings).model));
  await writeOutput(out, `${JSON.stringify(model)}\n`);
  const { trained_on, baseline, skill, conditions, raters } = model;
  const sds = conditions.map(({ traces, embedding, rated, items, sd }) => ({ traces, embedding, rated, items, sd }));
  const summary = { out, kind: model.kind, scale, trained_on, baseline, skill, conditions: sds, raters };
  print(options.json ? JSON.stringify(summary) : `${describe(model)}\n\nWrote ${out === "-" ? "the model" : out}.`);
}
