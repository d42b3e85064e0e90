import type { Ablation } from "../../coldstart/evaluation/ablation-names.ts";
import { runTrial, type TrialResult } from "../../coldstart/evaluation/trial.ts";
import { trialsFor } from "../../coldstart/evaluation/trials.ts";
import { counted } from "../../records/counted.ts";
import { loadFolded, type ExampleOptions } from "../predictors/load-examples.ts";
import { progress } from "../progress.ts";
import { table } from "../table.ts";

interface EvaluateOptions extends ExampleOptions {
  predictor: "grouped" | "paper";
  ablate?: Ablation[];
  trainSize?: number;
  folds: number;
}

const NEEDS: Record<Ablation, string> = {
  groups: "traces",
  traces: "traces from several models or profiles",
  transitions: "traces",
  rollouts: "several direct traces for each item, and as many profiles, from one model",
};

function sectionTable(section: string, results: TrialResult[]): string {
  return table(
    [section, "tokens", "accuracy", "macro-F1", "RMSE", "R²", "Spearman", "90% coverage"],
    results.map((one) => [
      one.name,
      one.tokens,
      one.accuracy,
      one.macro_f1,
      one.rmse,
      one.r2,
      one.spearman,
      one.coverage,
    ]),
  );
}

export async function runEvaluate(path: string, options: EvaluateOptions): Promise<void> {
  const { predictor: kind, ablate: ablations = [], learner, maxItems, trainSize } = options;
  const { scale, examples } = await loadFolded(path, options);
  const trials = trialsFor(examples, { scale, kind, ablations, learner, maxItems, trainSize });
  for (const name of ablations.filter((ablation) => !trials.some(({ section }) => section === ablation))) {
    console.error(`The ${name} ablation was skipped: it needs ${NEEDS[name]}.`);
  }
  const bar = progress("Cross-validating", trials.length);
  const results = trials.map((trial, at) => {
    bar.update(at);
    return runTrial(examples, trial);
  });
  bar.stop();
  const folds = results[0].folds.length;
  if (options.json) return console.log(JSON.stringify({ items: examples.length, folds, scale, results }));
  const sections = [...new Set(results.map(({ section }) => section))];
  const tables = sections.map((name) =>
    sectionTable(
      name,
      results.filter(({ section }) => section === name),
    ),
  );
  console.log(
    [`${counted(examples.length, "item")} in ${folds} folds, each fold predicted from the rest.`, ...tables].join(
      "\n\n",
    ),
  );
}
