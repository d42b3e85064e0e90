/** Steady mixed traffic for some minutes (20 by default), with the server's memory as it goes: soak.ts [MINUTES] */
import { setTimeout as sleep } from "node:timers/promises";
import { table, type Cell } from "../../src/cli/table.ts";
import { Itemwise } from "../../src/client/index.ts";
import { load, poster } from "./support/load.ts";
import { mebibytes } from "./support/proc.ts";
import { Traffic } from "./support/traffic.ts";
import { KEY, withWorker } from "./support/workers.ts";

const MINUTES = Number(process.argv[2] ?? 20);
const SAMPLES = 10;

await withWorker("wrangler.toml", async ({ url, pid }) => {
  const bank = new Itemwise({ url, key: KEY }).bank("soak");
  const post = poster(url, KEY);
  const traffic = new Traffic(10_000, 50_000);
  await bank.configure();
  await traffic.stock(bank);
  const megabytes = (): number => mebibytes(pid, "RssAnon");
  const seconds = (60 * MINUTES) / SAMPLES;
  const rows: Cell[][] = [];
  let sent = 0;
  for (let sample = 1; sample <= SAMPLES; sample++) {
    const memory: number[] = [];
    const [single, batched] = await Promise.all([
      load(4, seconds, () => Promise.all([traffic.answerAndNext(post, bank.name), sleep(40)])),
      load(1, seconds, () => Promise.all([post("/v1/banks/soak/responses", traffic.batch(500)), sleep(1000)])),
      load(1, seconds, () => Promise.all([bank.status(), sleep(1000).then(() => memory.push(megabytes()))])),
    ]);
    sent += single.requests + 500 * batched.requests;
    const { responses } = await bank.status();
    if (responses !== sent) throw new Error(`${sent} responses were acknowledged, but the bank has ${responses}.`);
    rows.push([(sample * seconds) / 60, responses, Math.round(Math.min(...memory)), Math.round(Math.max(...memory))]);
  }
  console.log(table(["minutes", "responses", "least MB", "most MB"], rows, 1));
});
