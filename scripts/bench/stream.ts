/**
 * One `itemwise stream` process on a local broker: the delay from a response to its estimate, and what each process costs,
 * busy and idle. Needs a build, and Linux for /proc.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { quantile } from "../../src/maths/statistics.ts";
import { statusWhen } from "../../src/cli/connect.ts";
import { table, type Cell } from "../../src/cli/table.ts";
import type { BankClient } from "../../src/client/index.ts";
import { Connection } from "../../src/stream/kafka/connection.ts";
import { namesUnder } from "../../src/stream/topics.ts";
import { Deployment, KEY } from "../kafka/deployment.ts";
import { clock } from "./support/proc.ts";
import { relayRepeatedly } from "./support/relay-repeatedly.ts";
import { stocked, type Stocked } from "./support/stocked.ts";

const REAL_EVENTS = 100_000;
const RELAYS = 8;
const DELAY_SECONDS = 6;
const DELAY_LOAD = 2000;
const PROBES = 16;
const IDLE_SECONDS = 15;

/** The seconds that some work takes, and then the CPU seconds of each process. */
async function measured(pids: number[], work: () => Promise<unknown>): Promise<number[]> {
  const elapsed = clock(pids);
  await work();
  return elapsed();
}

/** Each probe answers an item of its own, and reads the item until it counts the answer. */
async function delays(bank: BankClient, seconds: number): Promise<number[]> {
  const [times, end]: [number[], number] = [[], Date.now() + 1000 * seconds];
  const probe = async (item: string): Promise<void> => {
    for (let count = 1; Date.now() < end; count++) {
      await sleep(200 * Math.random());
      const sent = performance.now();
      await bank.respond({ id: String(count), learner: `${item}-${count}`, item, score: count % 2 });
      while ((await bank.item(item)).responses < count) await sleep(40);
      times.push(performance.now() - sent);
    }
  };
  await Promise.all(Array.from({ length: PROBES }, (_, n) => probe(`probe-${end}-${n}`)));
  return times;
}

async function delaysUnder(load: number, { bank, respond }: Stocked): Promise<number[]> {
  const background = setInterval(() => void respond(load / 20), 50);
  return delays(bank, DELAY_SECONDS).finally(() => clearInterval(background));
}

async function live(deployment: Deployment): Promise<string[]> {
  const viaKafka = await stocked(deployment, 10_000);
  const { server, bank, respond } = viaKafka;
  await respond(REAL_EVENTS / 5);
  const intake = await measured([server.workerdPid], () => respond(REAL_EVENTS));
  const backlog = (await bank.status()).pending;
  const connection = new Connection({ brokers: [deployment.broker.address] });
  const relay = (times: number): Promise<void> =>
    relayRepeatedly(connection, namesUnder("relayed"), { url: server.url, key: KEY }, times);
  await relay(1);
  const [, ...relaying] = await measured([process.pid, server.workerdPid, deployment.broker.pid!], () => relay(RELAYS));
  connection.close();

  const stream = await deployment.stream(server, "live");
  const pids = [stream.pid, server.workerdPid, deployment.broker.pid!];
  await statusWhen(bank, ({ pending }) => pending === 0);

  const streamed = [await delaysUnder(0, viaKafka)];
  const [busySeconds, ...busy] = await measured(pids, async () =>
    streamed.push(await delaysUnder(DELAY_LOAD, viaKafka)),
  );

  // Meanwhile the stream makes its last commits, and falls idle.
  const embedded = await stocked(deployment, 10_000, false);
  await embedded.respond(REAL_EVENTS / 5);
  const delayRows: Cell[][] = [];
  for (const [index, load] of [0, DELAY_LOAD].entries()) {
    const both = [streamed[index], await delaysUnder(load, embedded)];
    const figures = both.flatMap((times) => [0.5, 0.99].map((p) => Math.round(quantile(times, p))));
    delayRows.push([load, streamed[index].length, ...figures]);
  }
  await embedded.server.stop();

  const [idleSeconds, ...idle] = await measured(pids, () => sleep(1000 * IDLE_SECONDS));
  const costs = ["stream", "edge", "broker"].map((name, index) => [
    name,
    name === "edge" ? (1e6 * intake[1]) / REAL_EVENTS : null,
    (1e6 * relaying[index]) / (RELAYS * backlog),
    (100 * busy[index]) / busySeconds,
    (100 * idle[index]) / idleSeconds,
  ]);
  return [
    table(["other responses/s", "probes", "median delay ms", "p99 ms", "without Kafka: median", "p99"], delayRows),
    table(["process", "CPU µs a response: taking", "relaying", `% of a core: at ${DELAY_LOAD}/s`, "idle"], costs, 2),
  ];
}

await Deployment.during(async (deployment) => console.log((await live(deployment)).join("\n\n")));
process.exit(0);
