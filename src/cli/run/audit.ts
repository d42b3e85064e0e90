import { randomLcg } from "d3-random";
import { audit, type Audit } from "../../coldstart/evaluation/audit.ts";
import { assignFolds } from "../../coldstart/evaluation/cross-validate.ts";
import { structureFeatures } from "../../coldstart/features/structure.ts";
import { LEAST_ITEMS } from "../../coldstart/predictors/validation.ts";
import { InputError } from "../../records/input-error.ts";
import { readRated } from "../predictors/load.ts";
import { progress } from "../progress.ts";
import { nameOf, type ReadOptions } from "../read-file.ts";
import { table } from "../table.ts";

interface AuditOptions extends ReadOptions {
  permutations: number;
  folds: number;
  json?: boolean;
}

const MOST_ITEMS = 5000;
const VERDICTS: Record<Audit["verdict"], string> = {
  none: "The surface of the text predicts these difficulties no better than chance.",
  weak: "The surface of the text ranks these items better than chance, but explains too little to use.",
  useful: "The surface of the text explains some of these difficulties. `itemwise evaluate` shows what traces add.",
};

export async function runAudit(path: string, options: AuditOptions): Promise<void> {
  const { rated } = await readRated(path, options, MOST_ITEMS);
  if (rated.length < LEAST_ITEMS) {
    throw new InputError(`an audit needs ${LEAST_ITEMS} labelled items, and there are ${rated.length}.`, {
      file: nameOf(path),
    });
  }
  const folds = assignFolds(
    rated.map(({ item }) => item),
    options.folds,
    { file: nameOf(path) },
  );
  const rows = rated.map(({ item, target }, at) => ({
    row: Float32Array.from(structureFeatures(item)),
    target,
    fold: folds[at],
  }));
  const bar = progress("Permutations", options.permutations);
  let done = 0;
  const result = audit(rows, options.permutations, randomLcg(0.5), () => bar.update(++done));
  bar.stop();
  if (options.json) return console.log(JSON.stringify(result));
  const fits = {
    "forest, on its training items": result.training,
    "forest, held out": result.forest,
    "mean, held out": result.dummy,
  };
  console.log(
    [
      table(
        ["feature", "Spearman", "p", `p < ${result.threshold.toFixed(4)} (Bonferroni)`],
        result.correlations.map(({ feature, spearman, p, significant }) => [
          feature,
          spearman,
          p,
          significant ? "yes" : "no",
        ]),
      ),
      table(
        ["predictor", "R²", "MAE", "Spearman"],
        Object.entries(fits).map(([name, fit]) => [name, fit.r2, fit.mae, fit.spearman]),
      ),
      `Permutation test: p = ${result.permutation_p.toFixed(3)}, from ${result.permutations} shuffles.\n${VERDICTS[result.verdict]}`,
    ].join("\n\n"),
  );
}
