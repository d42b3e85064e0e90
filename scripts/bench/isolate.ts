/** What one isolate holds, beside Cloudflare's 128 MB, if every object of some banks is in it. Needs a build. */
import { setTimeout as sleep } from "node:timers/promises";
import { statusWhen } from "../../src/cli/connect.ts";
import { table, type Cell } from "../../src/cli/table.ts";
import type { BankClient } from "../../src/client/index.ts";
import { LIMITS } from "../../src/records/limits.ts";
import { Platform } from "./support/platform.ts";
import { CHECKOUTS } from "./support/checkouts.ts";
import { Traffic } from "./support/traffic.ts";

const MANY = { banks: 20, items: 5000, learners: 10_000, responses: 20_000 };
const LARGEST = { items: Number(process.env.ITEMS ?? LIMITS.itemsOnCloudflare), learners: 20_000, responses: 400_000 };
/** Its items leave the most room for caches, and its learners fill them. */
const CROWDED = { items: 1000, learners: 20_000, responses: 400_000 };

/** Calls between objects are held up meanwhile. Otherwise a refit would make new garbage between the collection and the count. */
async function sample(platform: Platform): Promise<number> {
  await sleep(300);
  await platform.order({ hopMs: 700 });
  await sleep(100);
  const megabytes = await platform.worker.liveMegabytes();
  await platform.order({ hopMs: 0 });
  return megabytes;
}

async function stocked(platform: Platform, name: string, size: typeof LARGEST): Promise<BankClient> {
  const [bank, traffic] = [platform.client().bank(name), new Traffic(size.items, size.learners)];
  await bank.configure();
  await traffic.stock(bank);
  await bank.respond(Array.from({ length: size.responses }, () => traffic.response()));
  await statusWhen(bank, ({ pending }) => pending === 0);
  return bank;
}

/** Keeps every shard of these banks in use during some work. */
async function inUse<Result>(banks: () => BankClient[], work: () => Promise<Result>): Promise<Result> {
  const visit = (): Promise<unknown> =>
    Promise.all(
      banks().flatMap((bank) => Array.from({ length: 12 }, (_, n) => bank.next({ learner: `learner-${n}` }))),
    );
  const timer = setInterval(() => void visit().catch(() => {}), 3000);
  return visit()
    .then(work)
    .finally(() => clearInterval(timer));
}

async function many(platform: Platform): Promise<Cell[][]> {
  const banks: BankClient[] = [];
  await inUse(
    () => banks,
    async () => {
      while (banks.length < MANY.banks) banks.push(await stocked(platform, `bank-${banks.length}`, MANY));
    },
  );
  const megabytes = await inUse(
    () => banks,
    () => sample(platform),
  );
  return [[`${MANY.banks} banks of ${MANY.items} items and ${MANY.learners} learners`, megabytes]];
}

async function one(platform: Platform, size: typeof LARGEST): Promise<Cell[][]> {
  const bank = await stocked(platform, "one", size);
  return inUse(
    () => [bank],
    async () => {
      await statusWhen(bank, ({ refit }) => (refit?.state ?? "idle") === "idle");
      const serving = await sample(platform);
      const samples = [];
      await bank.recalibrate();
      do samples.push(await sample(platform));
      while ((await bank.status()).recalibration?.state === "running");
      return [
        [`${size.items} items and ${size.learners} learners, serving`, serving],
        [`the same in a refit: the most of ${samples.length} samples`, Math.max(...samples)],
      ];
    },
  );
}

const rows: Cell[][] = [];
for (const { name, checkout } of CHECKOUTS)
  for (const load of [many, ...[LARGEST, CROWDED].map((size) => (platform: Platform) => one(platform, size))])
    for (const row of await Platform.during({ checkout }, load)) rows.push([name, ...row]);
console.log(table(["build", "in the isolate", "MB after a full collection"], rows, 0));
