/** What a response uses of the things that Cloudflare bills for, and how soon it shows in `next`. */
import { setTimeout as sleep } from "node:timers/promises";
import { table, type Cell } from "../../src/cli/table.ts";
import type { BankClient } from "../../src/client/index.ts";
import { sum } from "../../src/maths/statistics.ts";
import { Platform } from "./support/platform.ts";
import { billed } from "./support/bill.ts";
import { load, poster } from "./support/load.ts";
import { Traffic } from "./support/traffic.ts";
import { KEY } from "./support/workers.ts";

const LOADS = [
  { name: "answer-and-next, 2,000 learners", learners: 2000, each: 1 },
  { name: "answer-and-next, 50 long histories", learners: 50, each: 1, history: 100_000 },
  { name: "answer-and-next, all new learners", learners: 1_000_000, each: 1 },
  { name: "batches of 1,000, 2,000 learners", learners: 2000, each: 1000 },
];

/** Milliseconds from one response's acknowledgement until another learner's `p_correct` has moved. */
async function delay(bank: BankClient, trial: number): Promise<number> {
  const item = `fresh-${trial}`;
  const chance = async (): Promise<number> =>
    (await bank.next({ learner: "watcher", candidates: [item] })).items[0].p_correct!;
  const before = await chance();
  await bank.respond({ learner: `learner-${trial}`, item, score: 0 });
  const started = performance.now();
  while ((await chance()) > before - 0.03) await sleep(5);
  return performance.now() - started;
}

await Platform.during({}, async (platform) => {
  const [client, post] = [platform.client(), poster(platform.url, KEY)];
  const rows: Cell[][] = [];
  for (const [index, { name, learners, each, history = 0 }] of LOADS.entries()) {
    const bank = client.bank(`bench-${index}`);
    const traffic = new Traffic(1000, learners);
    const send = (size: number): Promise<unknown> => post(`/v1/banks/${bank.name}/responses`, traffic.batch(size));
    await bank.configure();
    await traffic.stock(bank);
    for (let sent = 0; sent < history; sent += 1000) await send(1000);
    await platform.order({ reset: true });
    await bank.status();
    const before = await platform.order({ reset: true });
    const { requests } = await load(each > 1 ? 4 : 16, 10, () =>
      each > 1 ? send(each) : traffic.answerAndNext(post, bank.name),
    );
    await bank.status();
    const after = await platform.order();
    const grown = Object.entries(before.bytes).map(([shard, bytes]) => after.bytes[shard] - bytes);
    const { rowsWritten, rowsRead, objectCalls, dollars } = billed(after, requests * each, requests);
    rows.push([name, rowsWritten, rowsRead, objectCalls, Math.round(sum(grown) / (requests * each)), dollars]);
  }
  console.log(
    table(["for each response", "rows written", "rows read", "object calls", "bytes stored", "$ a million"], rows, 2),
  );

  const bank = client.bank("fresh");
  await bank.configure();
  const delays: number[] = [];
  for (let trial = 0; trial < 20; trial++) delays.push(await sleep(37 * trial).then(() => delay(bank, trial)));
  delays.sort((a, b) => a - b);
  console.log(
    `\nFrom a response to next, 20 trials: median ${delays[10].toFixed(0)} ms, longest ${delays[19].toFixed(0)} ms`,
  );
});
