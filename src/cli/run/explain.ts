import { randomLcg } from "d3-random";
import { explain } from "../../coldstart/evaluation/explain.ts";
import type { Importance } from "../../coldstart/evaluation/importance.ts";
import { levelContrasts } from "../../coldstart/evaluation/level-contrasts.ts";
import { InputError } from "../../records/input-error.ts";
import { loadFolded, type ExampleOptions } from "../predictors/load.ts";
import { progress } from "../progress.ts";
import { nameOf } from "../read-file.ts";
import { table } from "../table.ts";

const SHOWN = 8;

function importanceTable(title: string, rows: Importance[]): string {
  if (rows.length === 0) return `${title}: no skill to explain.`;
  return table(
    [title, "R² lost if shuffled", "accuracy lost", "mean |SHAP|"],
    rows.map((row) => [row.group, row.r2_drop, row.accuracy_drop, row.shap]),
  );
}

export async function runExplain(
  path: string,
  options: ExampleOptions & { folds: number; plots?: string },
): Promise<void> {
  const { scale, examples } = await loadFolded(path, options);
  const contrasts = levelContrasts(examples, scale);
  if (options.plots) {
    if (contrasts.lengths.length === 0)
      throw new InputError("the plots are of traces, and no item has any.", { file: nameOf(path) });
    const { writeContrastPlots } = await import("../predictors/contrast-plots.ts");
    console.error(`Wrote ${(await writeContrastPlots(options.plots, contrasts)).join(", ")}.`);
  }
  const bar = progress("Folds", new Set(examples.map(({ fold }) => fold)).size);
  let done = 0;
  const { learner, maxItems } = options;
  const explanation = explain(examples, { scale, learner, maxItems }, randomLcg(0.5), () => bar.update(++done));
  bar.stop();
  if (options.json) return console.log(JSON.stringify({ items: examples.length, ...explanation, contrasts }));
  const effects = explanation.marginal_effects.filter((_, at, all) => at < SHOWN || at >= all.length - SHOWN);
  const tables = [
    importanceTable("grouped ridge", explanation.grouped),
    importanceTable("paper's recipe", explanation.paper),
  ];
  if (effects.length > 0) {
    tables.push(
      table(
        ["strongest process features", "effect of one sd more"],
        effects.map(({ feature, effect }) => [feature, effect]),
      ),
    );
  }
  console.log(tables.join("\n\n"));
}
