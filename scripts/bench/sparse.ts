/** What a lone learner waits for: after a pause, after a restart, and far from the objects. Needs a build. */
import { setTimeout as sleep } from "node:timers/promises";
import { statusWhen } from "../../src/cli/connect.ts";
import { table, type Cell } from "../../src/cli/table.ts";
import type { BankClient } from "../../src/client/index.ts";
import { quantile } from "../../src/maths/statistics.ts";
import { Platform } from "./support/platform.ts";
import { billed } from "./support/bill.ts";
import { CHECKOUTS } from "./support/checkouts.ts";
import { Traffic } from "./support/traffic.ts";

const SIZES = [100, 100_000];
const [PAUSE_MS, PAUSES, RESTARTS] = [25_000, 4, 5];
const DISTANCE = { tripMs: 200, hopMs: 20 };
const SPARSE_REQUESTS = 30;

/** Milliseconds for a learner to answer an item and be given the next. */
async function timedNext(bank: BankClient, traffic: Traffic, learner = 0): Promise<number> {
  const started = performance.now();
  await bank.next({ response: traffic.response(learner) });
  return performance.now() - started;
}

async function stocked(platform: Platform, items: number): Promise<[BankClient, Traffic]> {
  const [bank, traffic] = [platform.client().bank(`items-${items}`), new Traffic(items, 1000)];
  await bank.configure();
  await traffic.stock(bank);
  await bank.respond(Array.from({ length: items }, () => traffic.response()));
  await statusWhen(bank, ({ pending }) => pending === 0);
  return [bank, traffic];
}

/** The median for each size, and their ratio. */
function compared(times: number[][]): number[] {
  const [small, large] = times.map((each) => quantile(each, 0.5));
  return [small, large, large / small];
}

async function waking(platform: Platform): Promise<Cell[][]> {
  const banks = [];
  for (const items of SIZES) banks.push(await stocked(platform, items));
  const [paused, restarted, following] = [0, 1, 2].map(() => SIZES.map((): number[] => []));
  for (const bank of banks) await timedNext(...bank);
  for (let round = 0; round < PAUSES; round++) {
    await sleep(PAUSE_MS);
    // They take turns to go first, and each is done with its response before the other is timed.
    for (const index of round % 2 ? [1, 0] : [0, 1]) {
      paused[index].push(await timedNext(...banks[index]));
      await statusWhen(banks[index][0], ({ pending }) => pending === 0);
    }
  }
  for (let round = 0; round < RESTARTS; round++) {
    for (const [index, bank] of banks.entries()) {
      await platform.restart();
      await fetch(`${platform.url}/health`);
      restarted[index].push(await timedNext(...bank));
      const later = [];
      for (let call = 0; call < 10; call++) later.push(await sleep(100).then(() => timedNext(...bank)));
      following[index].push(Math.max(...later));
    }
  }
  return [
    [`after ${PAUSE_MS / 1000} s idle`, ...compared(paused)],
    ["after a restart", ...compared(restarted)],
    ["the slowest of the next ten", ...compared(following)],
  ];
}

async function distant(platform: Platform): Promise<Cell[]> {
  const [{ name }, traffic] = await stocked(platform, 1000);
  const bank = platform.client((await platform.client().createKey({ bank: name, scope: "write" })).key).bank(name);
  for (let learner = 0; learner < 20; learner++) await timedNext(bank, traffic, learner);
  await sleep(4000);
  await platform.order({ ...DISTANCE, reset: true });
  const times = [];
  for (let call = 0; call < SPARSE_REQUESTS; call++)
    times.push((await Promise.all([timedNext(bank, traffic, call % 20), sleep(1000)]))[0]);
  await sleep(4000);
  const { rowsWritten, objectCalls, dollars } = billed(await platform.order(), SPARSE_REQUESTS);
  const median = quantile(times, 0.5);
  return [median, median / DISTANCE.tripMs, objectCalls, rowsWritten, dollars];
}

const [wakes, trips]: Cell[][][] = [[], []];
for (const { name, checkout } of CHECKOUTS) {
  for (const row of await Platform.during({ checkout }, waking)) wakes.push([name, ...row]);
  trips.push([name, ...(await Platform.during({ checkout, isolates: 4 }, distant))]);
}
console.log(table(["build", "next", ...SIZES.map((size) => `${size} items, ms`), "ratio"], wakes, 1));
console.log(`\nOne request a second, ${DISTANCE.tripMs} ms from objects that are ${DISTANCE.hopMs} ms apart:`);
console.log(table(["build", "median ms", "trips", "object calls", "rows written", "$ a million"], trips, 2));
