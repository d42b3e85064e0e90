/** Start-up, and the commands that read items, on a tenth of a file and on all of it: commands.ts DATA */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readItemFile } from "../../src/cli/read-file.ts";
import { table, type Cell } from "../../src/cli/table.ts";
import { BIN, costOf, fastest, type Cost } from "./support/command.ts";

const data = process.argv[2];
if (!data) throw new Error("Give the data folder.");
const folder = mkdtempSync(join(tmpdir(), "itemwise-bench-"));

async function untilServing(): Promise<Cost> {
  const started = performance.now();
  const child = spawn(process.execPath, [BIN, "serve", "--port", "0", "--data", join(folder, "data"), "--json"]);
  const [line] = (await once(child.stdout, "data")) as [Buffer];
  await fetch(`${(JSON.parse(line.toString()) as { url: string }).url}/health`);
  const seconds = (performance.now() - started) / 1000;
  child.kill();
  await once(child, "close");
  return { seconds, megabytes: NaN };
}

const starts = {
  "an empty Node program": await fastest(5, () => costOf(["-e", ""])),
  "--help": await fastest(5, () => costOf([BIN, "--help"])),
  "serve, until it answers": await fastest(5, untilServing),
};
const node = starts["an empty Node program"].seconds;
console.log(
  table(
    ["start-up", "ms", "times Node"],
    Object.entries(starts).map(([name, { seconds }]) => [name, Math.round(1000 * seconds), seconds / node]),
    1,
  ),
  "\n",
);

const { items } = await readItemFile(join(data, "items/sat-reading.jsonl.gz"));
const [small, large] = [items.filter((_, index) => index % 10 === 0), items].map((part, index) => {
  const file = join(folder, `items-${index}.jsonl`);
  writeFileSync(file, part.map((item) => JSON.stringify(item)).join("\n"));
  return file;
});
const model = join(folder, "model.json");
const rows: Cell[][] = [];
// Every run starts with an empty cache, and embeds nothing: predictors.ts times the embeddings and a second run.
const run = (...args: string[]): Promise<Cost> =>
  costOf([BIN, ...args], { ITEMWISE_CACHE: mkdtempSync(join(folder, "cache-")), ITEMWISE_EMBEDDER: "off" });
await run("train", large, "--out", model);
for (const [command, ...options] of [
  ["episodes"],
  ["predict", "--model", model],
  ["train", "--out", model],
  ["evaluate"],
  ["explain"],
  ["audit"],
]) {
  const [few, all] = [await run(command, small, ...options), await run(command, large, ...options)];
  rows.push([
    command,
    few.seconds,
    all.seconds,
    all.seconds / few.seconds,
    Math.round(all.megabytes),
    all.megabytes / few.megabytes,
  ]);
}
console.log(table(["command", "a tenth, s", `${items.length} items, s`, "growth", "MB", "growth"], rows, 1));
rmSync(folder, { recursive: true });
