/**
 * Times boosted trees beside XGBoost on one thread, with the same data and settings. Both times include binning.
 * Usage: npx tsx scripts/bench/trees.ts [DATA]   (with DATA, also on the paper's features of SAT Math)
 */
import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { randomLcg, randomNormal } from "d3-random";
import { loadExamples } from "../../src/cli/predictors/load.ts";
import { packagePath } from "../../src/cli/package-path.ts";
import { table } from "../../src/cli/table.ts";
import { metricsOf } from "../../src/coldstart/predictors/metrics.ts";
import { learnerOutput } from "../../src/coldstart/predictors/paper/learner.ts";
import { fitRecipe, recipeRow } from "../../src/coldstart/predictors/paper/recipe.ts";
import { boost, BOOSTING } from "../../src/coldstart/predictors/trees/ensembles.ts";
import { cpuTime } from "./support/cpu-time.ts";

interface Row {
  row: Float32Array;
  target: number;
}

const folder = packagePath(".cache/xgboost");
if (!existsSync(join(folder, "installed"))) {
  execFileSync("python3", ["-m", "venv", folder]);
  execFileSync(join(folder, "bin/pip"), ["install", "--quiet", "xgboost-cpu"], { stdio: ["ignore", 2, 2] });
  writeFileSync(join(folder, "installed"), "");
}

/** Shaped like the paper's features: 384 continuous columns, then 86 counts. */
function simulated(count: number, levels = false): Row[] {
  const normal = randomNormal.source(randomLcg(count))();
  return Array.from({ length: count * 1.25 }, () => {
    const row = Float32Array.from({ length: 470 }, (_, at) =>
      at < 384 ? normal() : Math.floor(Math.exp(1 + normal())),
    );
    const value =
      row[0] * Math.sign(row[1]) * 0.5 + Math.sin(row[2]) + 0.5 * row[3] + Math.log1p(row[400]) - 1.3 + 0.7 * normal();
    return { row, target: levels ? Number(value > -0.6) + Number(value > 0.6) : value };
  });
}

async function satMath(data: string): Promise<Row[]> {
  const { examples } = await loadExamples(join(data, "items/sat-math.jsonl.gz"), { maxItems: Infinity });
  const { recipe } = fitRecipe(examples.slice(0, 20), true, { learner: "forest" });
  return examples.map(({ features, target }) => ({ row: recipeRow(recipe, features), target }));
}

function race(name: string, all: Row[], levels: boolean, options = BOOSTING): (string | number)[] {
  const count = Math.round(all.length * 0.8);
  const [training, test] = [all.slice(0, count), all.slice(count)];
  const column = (read: (target: number) => number): Float64Array =>
    Float64Array.from(training, ({ target }) => read(target));
  const targets = levels ? [0, 1, 2].map((level) => column((target) => Number(target === level))) : [column(Number)];
  const design = { rows: training.map(({ row }) => row), targets, weights: column(() => 1) };
  const repeats = count > 5000 ? 1 : 3;
  const runs = Array.from({ length: repeats }, () => {
    const start = cpuTime();
    const trees = boost(design, options);
    return { trees, seconds: (cpuTime() - start) / 1e6 };
  });
  const seconds = Math.min(...runs.map((run) => run.seconds));

  const width = all[0].row.length;
  const flat = new Float32Array(all.length * (width + 1));
  all.forEach(({ row, target }, at) => flat.set([...row, target], at * (width + 1)));
  const path = join(folder, "rows.f32");
  writeFileSync(path, flat);
  const job = JSON.stringify({ ...options, width, rows: count, levels, repeats });
  const output = execFileSync(join(folder, "bin/python"), [packagePath("scripts/bench/xgboost-peer.py"), path, job], {
    env: { ...process.env, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" },
  });
  const peer = JSON.parse(output.toString()) as { version: string; seconds: number; means: number[] };
  const r2 = (means: number[]): number => metricsOf(test.map(({ target }, at) => ({ target, mean: means[at] }))).r2;
  const ours = test.map(({ row }) => learnerOutput({ name: "boosted", trees: runs[0].trees }, row).mean);
  return [name, count, seconds, peer.seconds, peer.seconds / seconds, r2(ours), r2(peer.means), peer.version];
}

const rows = [
  race("numbers", simulated(1000), false),
  race("numbers", simulated(10_000), false),
  race("three levels", simulated(1000, true), true),
  race("numbers, depth 6, 256 bins", simulated(1000), false, { ...BOOSTING, rounds: 100, depth: 6, bins: 256 }),
  ...(process.argv[2] ? [race("SAT Math", await satMath(process.argv[2]), true)] : []),
];
console.log(table(["data", "rows", "CPU s", "XGBoost s", "times as fast", "R²", "XGBoost R²", "version"], rows));
console.log(`\nTen times the rows take ${(Number(rows[1][2]) / Number(rows[0][2])).toFixed(1)} times as long.`);
