import type { Ablation } from "../../coldstart/choices.ts";
import { foldsOf, trialResult, type TrialResult } from "../../coldstart/evaluation/cross-validate.ts";
import { trialsFor } from "../../coldstart/evaluation/trials.ts";
import { counted } from "../../records/text.ts";
import { loadFolded, type ExampleOptions } from "../predictors/load.ts";
import { inThreads } from "../predictors/in-threads.ts";
import { digestOf } from "../predictors/result-cache.ts";
import { table } from "../table.ts";

interface EvaluateOptions extends ExampleOptions {
  predictor: "grouped" | "paper";
  ablate?: Ablation[];
  trainSize?: number;
  folds: number;
}

/** Roughly what one fit takes for each item. */
const FIT_MS = 2;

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
  const settings = { scale, kind, ablations, learner, maxItems, trainSize };
  const trials = trialsFor(examples, settings);
  for (const name of ablations.filter((ablation) => !trials.some(({ section }) => section === ablation))) {
    console.error(`The ${name} ablation was skipped: it needs ${NEEDS[name]}.`);
  }
  const held = foldsOf(examples);
  const data = digestOf([examples, { ...settings, ablations: [] }]);
  const tasks = trials.flatMap(({ section, name }, trial) =>
    held.map((fold) => ({ task: { trial, fold }, key: [data, section, name, fold], ms: FIT_MS * examples.length })),
  );
  const scored = await inThreads({
    name: "folds",
    label: "Cross-validating",
    shared: { examples, options: settings },
    tasks,
  });
  const results = trials.map((trial, at) =>
    trialResult(examples, trial, scored.slice(at * held.length, (at + 1) * held.length).flat()),
  );
  const folds = held.length;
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
