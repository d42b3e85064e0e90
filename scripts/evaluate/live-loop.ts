/**
 * The default closed loop of `itemwise simulate`, through the HTTP API of a running service, in a bank that it makes and
 * deletes: ITEMWISE_URL=… ITEMWISE_API_KEY=… npx tsx scripts/evaluate/live-loop.ts [SEED]
 */
import { setTimeout as sleep } from "node:timers/promises";
import type { Belief } from "../../src/maths/belief.ts";
import { mean } from "../../src/maths/moments.ts";
import { table } from "../../src/cli/table.ts";
import { Itemwise } from "../../src/client/index.ts";
import { accuracy } from "../../src/simulation/closed-loop/accuracy.ts";
import { scenarioWith } from "../../src/simulation/closed-loop/scenario.ts";
import { World } from "../../src/simulation/closed-loop/world.ts";

const CHECKPOINTS = [10, 20, 26];
const AT_ONCE = 16;

const { ITEMWISE_URL: url, ITEMWISE_API_KEY: key } = process.env;
if (!url || !key) throw new Error("Set ITEMWISE_URL and ITEMWISE_API_KEY to those of a running service.");
const scenario = scenarioWith({ seed: Number(process.argv[2] ?? 1) });
const world = new World(scenario);
const truths = world.items.map(({ b }) => b);
const bank = new Itemwise({ url, key }).bank(`live-loop-${Date.now()}`);
await bank.configure();
await bank.submit(truths.map((_, item) => ({ id: String(item) })));

/** One learner's visit. Gives the scores after the first ten. */
async function visit(number: number): Promise<number[]> {
  const learner = `learner-${number}`;
  const scores: number[] = [];
  let reply = await bank.next({ learner });
  while (scores.length < scenario.answers) {
    const item = reply.items[0].id;
    const { score, timeMs } = world.answer(number, Number(item));
    const response = { id: String(scores.push(score)), item, score, time_ms: Math.round(timeMs) };
    reply = await bank.next({ learner, response });
  }
  return scores.slice(10);
}

const rows: number[][] = [];
const scores: number[] = [];
let visits = 0;
for (const perItem of CHECKPOINTS) {
  const wanted = (perItem * truths.length) / scenario.answers;
  const keepVisiting = async (): Promise<void> => {
    while (visits < wanted) scores.push(...(await visit(visits++)));
  };
  await Promise.all(Array.from({ length: AT_ONCE }, keepVisiting));
  while ((await bank.status()).pending > 0) await sleep(100);
  const estimates: Belief[] = [];
  for await (const { id, difficulty } of bank.items()) estimates[Number(id)] = difficulty;
  const { rmse, coverage } = accuracy(estimates, truths);
  rows.push([perItem, rmse, coverage, mean(scores)]);
}
await bank.delete();
console.log(table(["Responses per item", "item error", "90% cover", "success so far"], rows));
