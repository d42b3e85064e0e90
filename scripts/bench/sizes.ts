/**
 * Every route, and every command that reads or writes a log, at one size and at ten times that size. With `--full` the
 * larger is 100,000 items, a million learners and ten million responses, which takes a quarter of an hour and 20 GB.
 */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { table } from "../../src/cli/table.ts";
import { writeWhole } from "../../src/cli/output-file.ts";
import { Itemwise } from "../../src/client/index.ts";
import { BIN, costOf, type Cost } from "./support/command.ts";
import { mebibytes } from "./support/proc.ts";
import { timeRoutes } from "./support/time-routes.ts";
import { Traffic } from "./support/traffic.ts";
import { KEY, withWorker } from "./support/workers.ts";

const LARGE = process.argv.includes("--full") ? 10_000_000 : 1_000_000;

async function measure(responses: number): Promise<{ commands: Map<string, Cost>; routes: Map<string, number> }> {
  const folder = await mkdtemp(join(tmpdir(), "itemwise-bench-"));
  const [file, backup] = [join(folder, "log.csv"), join(folder, "backup.gz")];
  const traffic = new Traffic(responses / 100, responses / 10);
  await writeWhole(file, traffic.csv(responses), { gzip: false });
  const commands = new Map<string, Cost>();
  return withWorker("wrangler.toml", async ({ url, pid }) => {
    const run = async (name: string, ...args: string[]): Promise<void> => {
      commands.set(name, await costOf([BIN, ...args], { ITEMWISE_URL: url, ITEMWISE_API_KEY: KEY }));
      console.error(`${name}, ${responses} responses: ${JSON.stringify(commands.get(name))}`);
    };
    await run("import", "import", file, "--bank", "bench");
    const peak = mebibytes(pid, "VmHWM");
    commands.set("import, the server", { ...commands.get("import")!, megabytes: peak });
    for (const what of ["estimates", "learners", "responses"])
      await run(`export ${what}`, "export", what, "--bank", "bench");
    await run("recalibrate", "recalibrate", "--bank", "bench");
    await run("backup", "backup", backup, "--bank", "bench");
    await run("restore", "restore", backup, "--bank", "copy");
    for (const command of ["calibrate", "apme"]) await run(command, command, file, "--json");
    await run("simulate", "simulate", "--items", String(responses / 1000), "--responses-per-item", "100", "--json");
    const client = new Itemwise({ url, key: KEY });
    return { commands, routes: await timeRoutes(client, client.bank("bench"), url, traffic) };
  }).finally(() => rm(folder, { recursive: true }));
}

const [small, large] = [await measure(LARGE / 10), await measure(LARGE)];
const count = (number: number): string => number.toLocaleString("en");
console.log(
  `Large is ${count(LARGE / 100)} items, ${count(LARGE / 10)} learners and ${count(LARGE)} responses; small is a tenth of each.\n`,
);
const commandRows = [...large.commands].map(([name, { seconds, megabytes }]) => {
  const base = small.commands.get(name)!;
  return [name, base.seconds, seconds, seconds / base.seconds, Math.round(megabytes), megabytes / base.megabytes];
});
console.log(table(["command", "small, s", "large, s", "growth", "large, MB", "growth"], commandRows, 1), "\n");
const baseline = large.routes.get("GET /health")!;
const routeRows = [...large.routes].map(([name, ms]) => [
  name,
  small.routes.get(name),
  ms,
  ms / small.routes.get(name)!,
  ms / baseline,
]);
console.log(table(["route", "small, ms", "large, ms", "growth", "times /health"], routeRows, 2));
