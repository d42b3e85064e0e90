/**
 * What scoring costs the hot path: `npx tsx scripts/bench/scoring.ts DATA`, after `npm run build`. Learners answer and
 * ask in a bank, idle and then while 1,000 items are submitted to it, scored from their traces and sent to a webhook.
 */
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readItemFile } from "../../src/cli/read-file.ts";
import { table, type Cell } from "../../src/cli/table.ts";
import { eventSink } from "./support/event-sink.ts";
import { load, poster } from "./support/load.ts";
import { allScored, withServe } from "./support/served.ts";
import { Traffic } from "./support/traffic.ts";
import { KEY } from "./support/workers.ts";

const SCORED = 1000;
const SECONDS = 6;

const { items } = await readItemFile(join(process.argv[2], "items/sat-math.jsonl.gz"), {});
// Named as the traffic expects, as they are served while they are scored.
const fresh = items.slice(0, SCORED).map(({ label: _, ...item }, n) => ({ ...item, id: `item-${n}.0` }));
const rows: Cell[][] = [];
const rates: Cell[][] = [];

for (const embedder of [process.env.ITEMWISE_EMBEDDER ?? "", "off"]) {
  await withServe(
    async (client, url) => {
      const post = poster(url, KEY);
      for (const connections of [1, 16]) {
        const traffic = new Traffic(SCORED, 1000);
        const bank = client.bank(`bench-${connections}`);
        await bank.configure();
        await traffic.stock(bank);
        const events = await eventSink(bank);
        const scored = (): number => events.filter(({ type }) => type === "item.scored").length;
        const p99 = async (seconds = SECONDS): Promise<number> =>
          (await load(connections, seconds, () => traffic.answerAndNext(post, bank.name))).p99Ms;
        await p99(2);
        const idle = await p99();
        await bank.submit(fresh);
        while (scored() === 0) await sleep(20);
        const before = scored();
        const busy = await p99();
        if (scored() === SCORED) throw new Error("Scoring ended before the measurement did. Shorten SECONDS.");
        const minilm = (await bank.scoring()).inference!.embeddings ? "yes" : "no";
        rows.push([minilm, connections, idle, busy, busy / idle, scored() - before]);
        await bank.delete();
      }
      const bank = client.bank("alone");
      await bank.configure();
      const began = performance.now();
      await bank.submit(fresh.slice(0, 200));
      await allScored(bank);
      rates.push([rows.at(-1)![0], 200_000 / (performance.now() - began)]);
    },
    { ITEMWISE_EMBEDDER: embedder },
  );
}
console.log(
  table(["MiniLM", "connections", "idle p99 ms", "p99 while scoring", "ratio", "items scored meanwhile"], rows, 2),
);
console.log(`\n${table(["MiniLM", "items scored a second, with no learners"], rates, 1)}`);
