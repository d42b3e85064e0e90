/**
 * What a running refit costs a busy bank, beside a built checkout that has none running:
 * BASELINE=CHECKOUT SIZES=1e6,1e7 npx tsx scripts/bench/refit.ts. The two take turns, and the idle one is suspended.
 */
import { type Cell, table } from "../../src/cli/table.ts";
import type { BankClient } from "../../src/client/index.ts";
import { quantile } from "../../src/maths/statistics.ts";
import { type Load, load, type Post, poster } from "./support/load.ts";
import { withServe } from "./support/served.ts";
import { Traffic } from "./support/traffic.ts";
import { KEY } from "./support/workers.ts";

const SIZES = (process.env.SIZES ?? "1e6").split(",").map(Number);
const [ITEMS, LEARNERS, VISIT, BATCH] = [5000, 20_000, 100, 1000];
const [ROUNDS, SECONDS] = [7, 2];
const RESPONSES = "/v1/banks/bench/responses";

interface Side {
  bank: BankClient;
  post: Post;
  pid: number;
  traffic: Traffic;
}

function withSide<Result>(checkout: string, work: (side: Side) => Promise<Result>): Promise<Result> {
  const start: Parameters<typeof withServe<Result>>[0] = async (client, url, pid) => {
    const [bank, traffic] = [client.bank("bench"), new Traffic(ITEMS, LEARNERS)];
    await bank.configure();
    await traffic.stock(bank);
    return work({ bank, traffic, pid, post: poster(url, KEY) });
  };
  return withServe(start, { ITEMWISE_EMBEDDER: "off" }, checkout);
}

/** Whole visits, as a file would have them. */
async function fill({ post, traffic }: Side, from: number, to: number): Promise<void> {
  for (let sent = from; sent < to; sent += BATCH) {
    const batch = Array.from({ length: BATCH }, (_, row) =>
      traffic.response(Math.floor((sent + row) / VISIT) % LEARNERS),
    );
    await post(RESPONSES, JSON.stringify(batch));
  }
}

async function turn(side: Side, other: Side): Promise<{ intake: Load; next: Load }> {
  process.kill(other.pid, "SIGSTOP");
  try {
    const intake = await load(2, SECONDS, () => side.post(RESPONSES, side.traffic.batch(BATCH)));
    await load(8, 0.5, () => side.traffic.answerAndNext(side.post, "bench"));
    return { intake, next: await load(8, SECONDS, () => side.traffic.answerAndNext(side.post, "bench")) };
  } finally {
    process.kill(other.pid, "SIGCONT");
  }
}

const rows: Cell[][] = [];
await withSide(process.env.BASELINE ?? ".", (baseline) =>
  withSide(".", async (refitting) => {
    for (const [at, size] of SIZES.entries()) {
      await Promise.all([baseline, refitting].map((side) => fill(side, SIZES[at - 1] ?? 0, size)));
      const [intakes, delays]: number[][] = [[], []];
      let running = 0;
      for (let round = 0; round < ROUNDS; round++) {
        const before = await turn(baseline, refitting);
        await refitting.bank.recalibrate();
        const during = await turn(refitting, baseline);
        running += Number((await refitting.bank.status()).refit.state === "running");
        intakes.push(during.intake.rate / before.intake.rate);
        delays.push(during.next.p99Ms / before.next.p99Ms);
      }
      const spread = (ratios: number[]): string =>
        [0.5, 0, 1].map((share) => quantile(ratios, share).toFixed(2)).join(" ");
      rows.push([size, spread(intakes), spread(delays), `${running} of ${ROUNDS}`]);
      console.log(table(["Responses", "intake ratio: median, least, most", "next's p99 ratio", "refit running"], rows));
    }
  }),
);
