/**
 * The bank's predictor on real responses: `npx tsx scripts/evaluate/cold-start-real.ts DATA`. For each of five folds, a
 * bank gets the other items' responses. Its priors for the fold are set beside what a bank with every response measures.
 */
import { join } from "node:path";
import { mean } from "../../src/maths/statistics.ts";
import { readItemFile, readResponseFile } from "../../src/cli/read-file.ts";
import { table, type Cell } from "../../src/cli/table.ts";
import type { BankClient, Item, LearnerResponse } from "../../src/client/index.ts";
import { dealFolds } from "../../src/coldstart/predictors/example.ts";
import { metricsOf, type Scored } from "../../src/coldstart/predictors/metrics.ts";
import { atRest, withServe } from "../bench/support/served.ts";
import { viewsOf } from "./cold-start/classroom.ts";

const FOLDS = 5;
const SETS = { "spisa-general-knowledge": "assessment", "statistics-cloze": "practice" } as const;
const rows: Cell[][] = [];

await withServe(async (client) => {
  for (const [name, mode] of Object.entries(SETS)) {
    const { items } = await readItemFile(join(process.argv[2], `items/${name}.jsonl.gz`), {});
    const log: LearnerResponse[] = [];
    for await (const batch of readResponseFile(join(process.argv[2], `logs/${name}.csv.gz`), {}).batches)
      for (const { line, split: _, ...response } of batch) log.push({ ...response, id: String(line) });

    async function bankOf(title: string, stock: Item[], hidden: Item[] = []): Promise<BankClient> {
      const bank = client.bank(`${name} ${title}`);
      await bank.configure({ mode });
      await bank.submit(stock);
      await bank.respond(log.filter(({ item }) => !hidden.some(({ id }) => id === item)));
      return bank;
    }

    const full = await bankOf(
      "measured",
      items.map(({ id, topics }) => ({ id, topics })),
    );
    await atRest(full);
    const folds = dealFolds(items, FOLDS);
    const scored: Scored[] = [];
    const promoted: number[] = [];
    for (let fold = 0; fold < FOLDS; fold++) {
      const hidden = items.filter((_, at) => folds[at] === fold);
      const bank = await bankOf(`fold ${fold}`, items, hidden);
      promoted.push(Number((await atRest(bank)).kind === "bank"));
      const measured = await viewsOf(full, hidden);
      for (const [at, { prior }] of (await viewsOf(bank, hidden)).entries())
        scored.push({ ...prior, target: measured[at].difficulty.mean, variance: measured[at].difficulty.sd ** 2 });
    }
    const { r2, spearman, rmse, coverage } = metricsOf(scored);
    rows.push([name, items.length, `${FOLDS * mean(promoted)} of ${FOLDS}`, r2, spearman, rmse, coverage]);
  }
});
console.log(table(["bank", "items", "predictor promoted", "R²", "Spearman", "RMSE", "90% cover"], rows));
