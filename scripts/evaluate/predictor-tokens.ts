/** Five-fold accuracy against trace tokens on SAT Math. Usage: npx tsx scripts/evaluate/predictor-tokens.ts DATA */
import { join } from "node:path";
import { loadFolded } from "../../src/cli/predictors/load.ts";
import { table } from "../../src/cli/table.ts";
import { groupedMethod, paperMethod } from "../../src/coldstart/evaluation/methods.ts";
import { runTrial } from "../../src/coldstart/evaluation/cross-validate.ts";
import type { TraceFeatures } from "../../src/coldstart/features/item-features.ts";

const path = join(process.argv[2] ?? "DATA", "items/sat-math.jsonl.gz");
const { examples } = await loadFolded(path, { maxItems: Infinity, folds: 5 });
const methods = { "grouped ridge": groupedMethod("levels", {}), "paper's recipe": paperMethod("levels", {}) };
const short = ({ model }: TraceFeatures): boolean => model.endsWith("no-think");
const runs: [keyof typeof methods, string, (trace: TraceFeatures) => boolean][] = [
  ["grouped ridge", "one short solution", (trace) => short(trace) && trace.profile === "direct"],
  ["grouped ridge", "one reasoning trace", (trace) => !short(trace) && trace.profile === "medium"],
  ["grouped ridge", "four short solutions", short],
  ["grouped ridge", "three reasoning traces", (trace) => !short(trace)],
  ["paper's recipe", "three reasoning traces", (trace) => !short(trace)],
];
const rows = runs.map(([section, name, wanted]) => {
  const result = runTrial(examples, {
    section,
    name,
    method: methods[section],
    keep: (traces) => traces.filter(wanted),
  });
  return [section, name, result.tokens, result.accuracy, result.r2, result.coverage];
});
console.log(table(["predictor", "traces", "tokens", "accuracy", "R²", "90% coverage"], rows));
