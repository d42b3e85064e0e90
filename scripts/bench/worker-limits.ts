/**
 * Each Worker's memory and CPU beside Cloudflare's 128 MB and 30 s, with a large bank, on Linux:
 * `npx tsx scripts/bench/worker-limits.ts DATA [ITEMS]`, after `npm run build`. The bank holds sat-math with its traces,
 * and is filled up with rated items that have no text: text stays on disk, while each prior is held in memory.
 */
import { statSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { readItemFile } from "../../src/cli/read-file.ts";
import { stageMiniLm } from "../../src/cli/minilm-files.ts";
import { table, type Cell } from "../../src/cli/table.ts";
import type { WorkerdOptions } from "../../src/cli/workerd/start.ts";
import { Itemwise } from "../../src/client/index.ts";
import { LIMITS } from "../../src/records/limits.ts";
import { MINILM_NAMES } from "../../src/inference/minilm.ts";
import { Classroom, unlabelled } from "../evaluate/cold-start/classroom.ts";
import { startMetered, type MeteredWorker } from "./support/metered-worker.ts";
import { allScored, atRest } from "./support/served.ts";
import { KEY } from "./support/workers.ts";

const [data, size = LIMITS.itemsOnCloudflare] = process.argv.slice(2);
const { items } = await readItemFile(join(data, "items/sat-math.jsonl.gz"), {});
const folder = await mkdtemp(join(tmpdir(), "itemwise-bench-"));
const models = join(folder, "minilm");
await stageMiniLm(models);

const options = (name: string): WorkerdOptions => ({
  bundle: resolve("dist", name),
  data: join(folder, name),
  host: "127.0.0.1",
  port: 0,
  variables: { ITEMWISE_API_KEY: KEY, ITEMWISE_INFERENCE_SECRET: KEY },
});
const inference = await startMetered("itemwise-inference", {
  ...options("inference"),
  local: { MINILM: { folder: models } },
});
const startTraining = (port = 0): Promise<MeteredWorker> =>
  startMetered("itemwise-training", { ...options("training"), port });
let training = await startTraining();
const local = {
  INFERENCE: { address: new URL(inference.url).host },
  TRAINING: { address: new URL(training.url).host },
};
const startApi = (port = 0): Promise<MeteredWorker> => startMetered("itemwise", { ...options("api"), port, local });
let api = await startApi();
const portOf = ({ url }: MeteredWorker): number => Number(new URL(url).port);

const rows: Cell[][] = [];
const memory = (worker: string, what: string, megabytes: number): number =>
  rows.push([worker, what, megabytes, "MB", megabytes / 128]);
/** The process's CPU over the whole of some work, which no single call in it can exceed. */
async function cpu(name: string, worker: MeteredWorker, what: string, work: () => Promise<unknown>): Promise<void> {
  const before = worker.cpuSeconds();
  await work();
  rows.push([name, what, worker.cpuSeconds() - before, "s", (worker.cpuSeconds() - before) / 30]);
}

try {
  const bank = new Itemwise({ url: api.url, key: KEY, timeoutMs: 300_000 }).bank("large");
  await bank.configure({ mode: "assessment" });
  const traces = Array.from({ length: 4 }, () => ({
    text: items
      .flatMap((item) => item.traces![0].text.replace(/[^ -~]|["\\]/g, " "))
      .join(" ")
      .slice(0, LIMITS.itemBytes / 4.1),
  }));
  await cpu("inference", inference, "cold start, and an item of the largest size", async () => {
    await bank.submit({ id: "largest", stem: items[0].stem, traces });
    await allScored(bank);
    await bank.explanation("largest");
    await bank.change("largest", { traces: null });
  });
  const fillers = Array.from({ length: Number(size) - items.length - 1 }, (_, n) => ({
    id: `filler-${n}`,
    topics: [`topic-${n % 50}`],
    facility: 0.05 + 0.9 * ((n * 0.618034) % 1),
  }));
  await bank.submit([...items.map(unlabelled), ...fillers]);
  await allScored(bank);
  await bank.respond(new Classroom(items, 1).answer(items, 40));
  console.error((await atRest(bank)).training?.detail);

  await training.stop();
  training = await startTraining(portOf(training));
  const idle = training.processMegabytes();
  let peak = idle;
  const watch = setInterval(() => (peak = Math.max(peak, training.processMegabytes())), 10);
  await cpu("training", training, "one retraining, from a cold start", async () => {
    await bank.retrain();
    while ((await bank.predictor()).state === "training") await new Promise((wake) => setTimeout(wake, 500));
  });
  clearInterval(watch);
  memory("training", "peak growth of the process, garbage included", peak - idle);

  await atRest(bank);
  for (let n = 0; n < 50; n++) await bank.next({ learner: `learner-${n}` });
  memory("API", "bank, scorer and every shard in one isolate", await api.liveMegabytes());
  const status = await fetch(`${inference.url}/status`, {
    method: "POST",
    headers: { authorization: `Bearer ${KEY}` },
    body: "{}",
  });
  const held = (await inference.liveMegabytes()) + ((await status.json()) as { wasmBytes: number }).wasmBytes / 1e6;
  memory("inference", "heap, buffers and WebAssembly memory", held);
  const file = statSync(join(models, MINILM_NAMES.model), { throwIfNoEntry: false });
  if (file) memory("inference", "the same with MiniLM's file, as while it loads", held + file.size / 1e6);

  await api.stop();
  api = await startApi(portOf(api));
  await cpu("API", api, "opening the bank after a restart, and its skill", () => bank.predictor());
  await cpu("API", api, "queueing every item again", () => bank.rescore("all"));
} finally {
  await Promise.all([api, inference, training].map((worker) => worker.stop()));
  await rm(folder, { recursive: true });
}
console.log(table(["Worker", `with ${size} items`, "used", "", "of the limit"], rows, 2));
