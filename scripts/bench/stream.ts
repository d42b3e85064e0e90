/**
 * One `itemwise stream` process on a local broker: its rate beside a kafkajs consumer that only parses the same topic, its
 * memory, the delay from a response to its estimate, and its cost when idle. Needs a build, and Linux for /proc.
 */
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { quantile } from "../../src/calibration/maths/quantile.ts";
import { statusWhen } from "../../src/cli/connect.ts";
import { table, type Cell } from "../../src/cli/table.ts";
import type { BankClient } from "../../src/client/index.ts";
import { Connection } from "../../src/stream/kafka/connection.ts";
import { namesUnder } from "../../src/stream/topics.ts";
import { Deployment, KEY, type Served, type Streaming } from "../kafka/deployment.ts";
import { parseOnly, relayRepeatedly, repeatEvidence } from "./support/evidence-topic.ts";
import { poster } from "./support/load.ts";
import { Traffic } from "./support/traffic.ts";

const EVENTS = 8_000_000;
const REAL_EVENTS = 100_000;
const RELAYS = 8;
const BATCH = 1000;
const DELAY_SECONDS = 6;
const DELAY_LOAD = 2000;
const PROBES = 16;
const IDLE_SECONDS = 15;

function cpuSeconds(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

function peakMegabytes(pid: number): number {
  return Math.round(Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))![1]) / 1024);
}

/** The seconds that some work takes, and then the CPU seconds of each process. */
async function measured(pids: number[], work: () => Promise<unknown>): Promise<number[]> {
  const read = (): number[] => [performance.now() / 1000, ...pids.map(cpuSeconds)];
  const before = read();
  await work();
  return read().map((value, index) => value - before[index]);
}

async function folded(stream: Streaming, events: number): Promise<void> {
  while ((await stream.count("folded")) < events) await sleep(25);
}

async function respond(server: Served, traffic: Traffic, events: number): Promise<void> {
  const post = poster(server.url, KEY);
  for (let sent = 0; sent < events; sent += BATCH) await post("/v1/banks/bench/responses", traffic.batch(BATCH));
}

async function stocked(deployment: Deployment, items: number, viaKafka = true): Promise<[Served, BankClient, Traffic]> {
  const server = await deployment.serve(viaKafka);
  const [bank, traffic] = [server.client.bank("bench"), new Traffic(items, 2000)];
  await bank.configure();
  await traffic.stock(bank);
  return [server, bank, traffic];
}

/**
 * The processor takes over from another. It and the parser read one backlog, and are timed from its first tenth on, when
 * both are warm. The processor is timed until the bank has the last of its states.
 */
async function throughput(deployment: Deployment, items: number): Promise<Cell[]> {
  const [server, bank, traffic] = await stocked(deployment, items);
  await respond(server, traffic, Math.max(REAL_EVENTS / 5, items));
  // A bank that went to sleep would wake in a new epoch, and the backlog would be passed over.
  const awake = setInterval(() => void bank.item("item-0"), 2000);
  const names = namesUnder(`items${items}`);
  const earlier = await deployment.stream(server, `items${items}`);
  await statusWhen(bank, ({ pending }) => pending === 0);
  while ((await earlier.count("estimates")) < items) await sleep(100);
  await sleep(500);
  await earlier.stop();
  const connection = new Connection({ brokers: [deployment.broker.address] });
  const inBank = await repeatEvidence(connection, names, { url: server.url, key: KEY }, EVENTS);

  const rest = 0.9 * EVENTS;
  const parser = await parseOnly(connection, names.evidence);
  const parsedFirst = await parser.reached(EVENTS - rest);
  const [parseSeconds, parseCpu] = await measured([process.pid], () => parser.reached(EVENTS));
  await parser.stop();
  connection.close();

  const processor = await deployment.stream(server, `items${items}`);
  await folded(processor, EVENTS - rest);
  const [early, foldedFirst] = [peakMegabytes(processor.pid), await processor.count("folded")];
  const [seconds, cpu, bankCpu] = await measured([processor.pid, server.workerdPid], inBank);
  const late = peakMegabytes(processor.pid);
  clearInterval(awake);
  await processor.stop();
  await server.stop();
  const [ours, theirs] = [EVENTS - foldedFirst, EVENTS - parsedFirst];
  const [rate, parseRate] = [ours / seconds, theirs / parseSeconds].map(Math.round);
  const micros = [cpu / ours, parseCpu / theirs, bankCpu / ours].map((each) => 1e6 * each);
  return [items, rate, parseRate, rate / parseRate, ...micros, early, late];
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

async function delaysUnder(load: number, server: Served, bank: BankClient, traffic: Traffic): Promise<number[]> {
  const post = poster(server.url, KEY);
  const send = (): void => void (load > 0 && post("/v1/banks/bench/responses", traffic.batch(load / 20)));
  const background = setInterval(send, 50);
  return delays(bank, DELAY_SECONDS).finally(() => clearInterval(background));
}

async function live(deployment: Deployment): Promise<string[]> {
  const [server, bank, traffic] = await stocked(deployment, 10_000);
  await respond(server, traffic, REAL_EVENTS / 5);
  const intake = await measured([server.workerdPid], () => respond(server, traffic, REAL_EVENTS));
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

  const streamed = [await delaysUnder(0, server, bank, traffic)];
  const [busySeconds, ...busy] = await measured(pids, async () =>
    streamed.push(await delaysUnder(DELAY_LOAD, server, bank, traffic)),
  );

  // Meanwhile the stream makes its last commits, and falls idle.
  const [embedded, embeddedBank, embeddedTraffic] = await stocked(deployment, 10_000, false);
  await respond(embedded, embeddedTraffic, REAL_EVENTS / 5);
  const delayRows: Cell[][] = [];
  for (const [index, load] of [0, DELAY_LOAD].entries()) {
    const both = [streamed[index], await delaysUnder(load, embedded, embeddedBank, embeddedTraffic)];
    const figures = both.flatMap((times) => [0.5, 0.99].map((p) => Math.round(quantile(times, p))));
    delayRows.push([load, streamed[index].length, ...figures]);
  }
  await embedded.stop();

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

await Deployment.during(async (deployment) => {
  const rows: Cell[][] = [];
  for (const items of [1000, 100_000]) rows.push(await throughput(deployment, items));
  const rates = ["items", "folded/s", "parsed/s", "ratio", "CPU µs, folding", "parsing", "the bank"];
  console.log(table([...rates, `peak MB, ${EVENTS / 1e7}M events`, `${EVENTS / 1e6}M`], rows, 2));
  console.log(`\n${(await live(deployment)).join("\n\n")}`);
});
process.exit(0);
