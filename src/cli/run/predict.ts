import { consensusAgainstKey } from "../../coldstart/features/solver-answer.ts";
import { predictAll } from "../../coldstart/predictors/predict.ts";
import { STARTER } from "../../coldstart/predictors/starter.ts";
import { WARNINGS } from "../../coldstart/predictors/warnings.ts";
import { csvText } from "../../formats/write.ts";
import { ensureTraces } from "../ensure-traces.ts";
import { loadFeatures, readModel } from "../predictors/load.ts";
import { prepareOutputs, writeOutput } from "../output-file.ts";
import { describeSummary, readItemFile, type ReadOptions } from "../read-file.ts";
import type { ReasonerOptions } from "../reasoner-options.ts";
import { printable, table } from "../table.ts";

interface PredictOptions extends ReadOptions, ReasonerOptions {
  model?: string;
  out?: string;
  json?: boolean;
}

export async function runPredict(path: string, options: PredictOptions): Promise<void> {
  const model = options.model ? await readModel(options.model) : STARTER;
  const print = await prepareOutputs([path, options.model], [options.out], options.json);
  const file = await readItemFile(path, options);
  console.error(describeSummary(file.summary));
  const readsTraces = model.conditions.some(({ traces }) => traces > 0);
  const readsRater = (name: string): boolean =>
    model.kind === "starter" || model.raters.some(({ by, weight }) => by === name && weight > 0);
  const items = await ensureTraces(file.items, readsTraces ? options : { ...options, profiles: [] }, readsRater);
  const features = await loadFeatures(
    items,
    model.conditions.some(({ embedding }) => embedding),
  );
  const predictions = predictAll(model, features);
  const results = items.map(({ id }, at) => {
    const { warnings, contributions, ...prediction } = predictions[at];
    return { id, prediction, warnings, contributions, solvers_prefer: consensusAgainstKey(features[at]) ?? null };
  });

  const header = ["id", "mean", "sd", "level", "warnings"];
  const rows = results.map(({ id, prediction: { mean, sd, level }, warnings }) => [
    id,
    mean,
    sd,
    level ?? "",
    warnings.join(" "),
  ]);
  if (options.out !== undefined) await writeOutput(options.out, csvText(header, rows));
  print(options.json ? JSON.stringify({ items: results }) : table(header, rows, 2));
  if (model === STARTER)
    console.error("These are the starter predictor's, which is not validated on your items. See `itemwise train`.");
  for (const warning of new Set(results.flatMap(({ warnings }) => warnings))) {
    console.error(
      `${warning} (${results.filter(({ warnings }) => warnings.includes(warning)).length} of ${results.length}): ${WARNINGS[warning]}`,
    );
  }
  const disputed = results.filter((result) => result.solvers_prefer);
  if (disputed.length > 0) {
    const some = disputed.slice(0, 10).map((result) => printable(`${result.id} (${result.solvers_prefer!.option})`));
    console.error(
      `Solvers agree on an option other than the key for ${disputed.length} of ${results.length}: ${some.join(", ")}${disputed.length > 10 ? " and more" : ""}.`,
    );
  }
}
