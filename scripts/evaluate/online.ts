/** Online difficulties beside a batch 2PL's, as the table grows stale: npx tsx scripts/evaluate/online.ts DATA */
import { join } from "node:path";
import { fit } from "../../src/calibration/batch/fit.ts";
import { correlation, sd } from "../../src/maths/moments.ts";
import { spearman } from "../../src/maths/ranks.ts";
import { readResponseFile } from "../../src/cli/read-file.ts";
import { type Cell, table } from "../../src/cli/table.ts";
import { Backtest } from "../../src/simulation/backtest/backtest.ts";

const EXAMS = ["credential-form1", "mars-matrix-reasoning", "spisa-general-knowledge", "pisa2018-math"];
const LAGS = [1, 5000, 50_000];

const rows: Cell[][] = [];
for (const exam of EXAMS) {
  const runs = LAGS.map((lag) => new Backtest("assessment", lag));
  for await (const batch of readResponseFile(join(process.argv[2], `logs/${exam}.csv.gz`)).batches)
    for (const run of runs) for (const response of batch) run.add(response);
  const { log } = runs[0];
  const fitted = fit({
    ...log,
    learner: Int32Array.from(log.learner),
    item: Int32Array.from(log.item),
    score: Float64Array.from(log.score),
  });
  const batch = Array.from({ length: log.items }, (_, item) => fitted.item(item).difficulty.mean);
  runs.forEach(({ bank }, index) => {
    bank.flush();
    const items = batch.map((_, item) => bank.model.describe(item));
    const online = items.map(({ difficulty }) => difficulty.mean);
    const flagged = (kind: string): number =>
      items.filter(({ flags }) => flags.some((flag) => flag.kind === kind)).length;
    const slope = (correlation(online, batch) * sd(online)) / sd(batch);
    rows.push([
      exam,
      LAGS[index],
      spearman(online, batch),
      slope,
      log.items,
      flagged("low_discrimination"),
      flagged("mis_keyed"),
      flagged("drifted"),
    ]);
  });
}
console.log(
  table(["Log", "lag", "rank correlation", "slope", "items", "low discrimination", "mis-keyed", "drifted"], rows),
);
