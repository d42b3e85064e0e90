/**
 * `train`, `predict` and `evaluate` on 600 SAT Math items with 14 traces each, first with an empty cache and then again,
 * on Linux: [BASELINE=CHECKOUT] npx tsx scripts/bench/predictors.ts DATA
 */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { miniLmFiles } from "../../src/cli/minilm-files.ts";
import { readItemFile } from "../../src/cli/read-file.ts";
import { table, type Cell } from "../../src/cli/table.ts";
import { CHECKOUTS } from "./support/checkouts.ts";
import { costOf } from "./support/command.ts";
import { childCpuSeconds } from "./support/proc.ts";

const ITEMS = 600;

const data = process.argv[2];
if (!data) throw new Error("Give the data folder.");
const minilm = await miniLmFiles();
const folder = mkdtempSync(join(tmpdir(), "itemwise-bench-"));
const file = join(folder, "items.jsonl");

// The set has seven traces an item. Each is given again, slightly changed, as another model's.
const { items } = await readItemFile(join(data, "items/sat-math.jsonl.gz"));
const doubled = items.slice(0, ITEMS).map(({ traces = [], ...item }) => ({
  ...item,
  traces: [...traces, ...traces.map((one) => ({ ...one, model: `${one.model}-again`, text: `Okay. ${one.text}` }))],
}));
writeFileSync(file, doubled.map((item) => JSON.stringify(item)).join("\n"));

/** The clock's seconds and the CPU's. A checkout's runs of one command share a cache. */
async function time(command: string, { name, checkout }: (typeof CHECKOUTS)[number]): Promise<number[]> {
  const model = join(folder, `${name}.json`);
  const options = { train: ["--out", model], predict: ["--model", model] }[command] ?? [];
  const before = childCpuSeconds();
  const { seconds } = await costOf([join(checkout, "bin/itemwise.js"), command, file, ...options], {
    ITEMWISE_CACHE: join(folder, `${name}-${command}`),
    ITEMWISE_EMBEDDER: minilm ? dirname(minilm.model) : "off",
    ITEMWISE_REASONER_URL: "",
    ITEMWISE_REASONER_MODEL: "",
  });
  return [seconds, childCpuSeconds() - before];
}

const rows: Cell[][] = [];
try {
  for (const command of ["train", "predict", "evaluate"]) {
    for (const run of ["first", "second"]) {
      const times: number[][] = [];
      for (const checkout of CHECKOUTS) times.push(await time(command, checkout));
      const [baseline, own] = times;
      const ratios = own ? baseline.map((seconds, at) => seconds / own[at]) : [];
      rows.push([command, run, ...times.flat(), ...ratios]);
    }
  }
} finally {
  rmSync(folder, { recursive: true });
}
const columns = CHECKOUTS.flatMap(({ name }) => [`${name}: s`, "CPU s"]);
console.log(
  table(["command", "run", ...columns, ...(CHECKOUTS.length > 1 ? ["times as fast", "by CPU"] : [])], rows, 2),
);
