/** `itemwise backtest` on a log of RESPONSES rows, with a tenth as many learners and a hundredth as many items. */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeWhole } from "../../src/cli/output-file.ts";
import { table } from "../../src/cli/table.ts";
import { CHECKOUTS } from "./support/checkouts.ts";
import { costOf } from "./support/command.ts";
import { Traffic } from "./support/traffic.ts";

const RESPONSES = Number(process.env.RESPONSES ?? 10_000_000);

const folder = await mkdtemp(join(tmpdir(), "itemwise-bench-"));
const file = join(folder, "log.csv");
await writeWhole(file, new Traffic(RESPONSES / 100, RESPONSES / 10).csv(RESPONSES), { gzip: false });
const rows = [];
for (const { name, checkout } of CHECKOUTS) {
  const { seconds, megabytes } = await costOf([join(checkout, "bin/itemwise.js"), "backtest", file, "--json"]);
  rows.push([name, seconds, megabytes]);
}
await rm(folder, { recursive: true });
console.log(table(["build", "seconds", "MB"], rows, 0));
