/**
 * What a predictor costs where text says nothing: `npx tsx scripts/evaluate/silent-text.ts DATA`. Each sat-math item
 * keeps its text and traces, and takes another's difficulty.
 */
import { join } from "node:path";
import { mean, sd } from "../../src/maths/statistics.ts";
import { shuffled } from "../../src/maths/random.ts";
import { readItemFile } from "../../src/cli/read-file.ts";
import { table, type Cell } from "../../src/cli/table.ts";
import { seededRandom } from "../../src/simulation/closed-loop/world.ts";
import { withServe } from "../bench/support/served.ts";
import { Classroom } from "./cold-start/classroom.ts";
import { Twins } from "./cold-start/twins.ts";

const FRESH_ITEMS = 275;
const RUNS = { "after 800 measured items": 1, "from day one": 6 };

const file = await readItemFile(join(process.argv[2], "items/sat-math.jsonl.gz"), {});
const rows: Cell[][] = [];
await withServe(async (client) => {
  for (const [name, runs] of Object.entries(RUNS)) {
    const results: number[][][] = [];
    for (let seed = 1; seed <= runs; seed++) {
      const items = shuffled(file.items, seededRandom(seed, "split"));
      const twins = new Twins(client, `${name} ${seed}`, new Classroom(items, seed, true));
      if (name !== "from day one") await twins.teach(items.slice(0, -FRESH_ITEMS));
      await twins.submit(items.slice(-FRESH_ITEMS));
      results.push(await twins.follow(items.slice(-FRESH_ITEMS), [0, 2, 4, 6, 8, 10]));
    }
    const errors = (bank: number, step: number): number[] => results.map((result) => result[bank].at(step)!);
    const gaps = errors(0, -1).map((error, run) => error - errors(1, -1)[run]);
    const means = [errors(0, 0), errors(1, 0), errors(0, -1), errors(1, -1), gaps].map(mean);
    rows.push([name, runs, ...means, sd(gaps) / Math.sqrt(runs - 1)]);
  }
});
console.log(
  table(["RMSE in logits", "runs", "prior", "no predictor", "after 10", "no predictor", "gap", "its se"], rows),
);
