/** The hot routes over HTTP, beside one bare Durable Object that only inserts the same rows. */
import { join } from "node:path";
import { statusWhen } from "../../src/cli/connect.ts";
import { table, type Cell } from "../../src/cli/table.ts";
import { Itemwise } from "../../src/client/index.ts";
import { CHECKOUTS } from "./support/checkouts.ts";
import { load, poster, type Load } from "./support/load.ts";
import { Traffic } from "./support/traffic.ts";
import { KEY, withWorker } from "./support/workers.ts";

const BATCH = 1000;
const ROUNDS = 3;
const SECONDS = 1.5;
const SIZES = [
  { items: 1000, learners: 1000 },
  { items: 100_000, learners: 10_000 },
  { items: 100_000, learners: 1_000_000 },
];

/** Runs each in turn, after a round to warm up, so that all meet the same machine. Gives the middle round by ratio. */
async function beside(ours: () => Promise<Load>, bare: (path: string) => Promise<Load>): Promise<Load[]> {
  const rounds: Load[][] = [];
  for (let round = 0; round <= ROUNDS; round++)
    rounds.push([await ours(), await bare("/identity"), await bare("/ordered")]);
  return rounds.slice(1).sort((a, b) => a[0].rate / a[1].rate - b[0].rate / b[1].rate)[ROUNDS >> 1];
}

const rows: Cell[][] = [];
for (const { items, learners, name, checkout } of SIZES.flatMap((size) =>
  CHECKOUTS.map((build) => ({ ...size, ...build })),
)) {
  await withWorker(join(checkout, "wrangler.toml"), (api) =>
    withWorker("scripts/bench/workers/bare.toml", async (bare) => {
      const [post, postBare] = [poster(api.url, KEY), poster(bare.url, KEY)];
      const traffic = new Traffic(items, learners);
      const bank = new Itemwise({ url: api.url, key: KEY }).bank("bench");
      await bank.configure();
      await traffic.stock(bank);
      const folded = (): Promise<unknown> => statusWhen(bank, ({ pending }) => pending === 0);
      // A bank refits once it falls quiet, which would slow the bare object's turn.
      const rested = async (done: Load): Promise<Load> => {
        await statusWhen(bank, ({ refit }) => (refit?.state ?? "idle") === "idle");
        return done;
      };
      const report = (work: string, each: number, [ours, ...bare]: Load[]): number =>
        rows.push([
          name,
          work,
          items,
          learners,
          Math.round(each * ours.rate),
          ours.p99Ms,
          ...bare.flatMap(({ rate }) => [Math.round(each * rate), ours.rate / rate]),
        ]);

      const single = await beside(
        () => load(16, SECONDS, () => traffic.answerAndNext(post, bank.name), folded).then(rested),
        (path) => load(16, SECONDS, () => postBare(path, traffic.batch(1))),
      );
      report("answer-and-next", 1, single);
      const batched = await beside(
        () =>
          load(4, SECONDS, () => post(`/v1/banks/${bank.name}/responses`, traffic.batch(BATCH)), folded).then(rested),
        (path) => load(4, SECONDS, () => postBare(path, traffic.batch(BATCH))),
      );
      report("mixed batches, folded", BATCH, batched);
    }),
  );
}
console.log(
  table(
    ["build", "work", "items", "learners", "responses/s", "p99 ms", "bare/s", "ratio", "bare, ordered keys/s", "ratio"],
    rows,
    2,
  ),
);
