/**
 * A bank that teaches its own predictor, through `itemwise serve`: `npx tsx scripts/evaluate/cold-start.ts DATA [SEED]`.
 * Each bank has a twin without text that gets the same responses, and so shows what having no predictor gives.
 */
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { mean } from "../../src/calibration/maths/moments.ts";
import { spearman } from "../../src/calibration/maths/ranks.ts";
import { shuffled } from "../../src/calibration/maths/shuffled.ts";
import { readItemFile } from "../../src/cli/read-file.ts";
import { table, type Cell } from "../../src/cli/table.ts";
import type { BankClient, Item, Itemwise } from "../../src/client/index.ts";
import { seededRandom } from "../../src/simulation/closed-loop/seeded-random.ts";
import { eventSink } from "../bench/support/event-sink.ts";
import { allScored, atRest, withServe } from "../bench/support/served.ts";
import { Classroom, unlabelled, viewsOf, wordless } from "./cold-start/classroom.ts";

const KNOWN_ITEMS = 800;
const KNOWN_RESPONSES = 50;
const CHECKPOINTS = [0, 1, 2, 3, 4, 6, 8, 10, 14, 20];
const Z_90 = 1.6449;

const [data, seed = "1"] = process.argv.slice(2);
const file = await readItemFile(join(data, "items/sat-math.jsonl.gz"), {});
const items = shuffled(file.items, seededRandom(Number(seed), "split"));
const [known, fresh] = [items.slice(0, KNOWN_ITEMS), items.slice(KNOWN_ITEMS)];
const figures: Cell[][] = [];
const curves: Record<string, number[]> = {};

class Twins {
  readonly banks: BankClient[];

  constructor(
    client: Itemwise,
    name: string,
    private readonly room: Classroom,
  ) {
    this.banks = [client.bank(name), client.bank(`${name}, wordless`)];
  }

  async submit(items: Item[]): Promise<void> {
    for (const [at, bank] of this.banks.entries()) {
      await bank.configure({ mode: "assessment" });
      await bank.submit(items.map(at === 0 ? unlabelled : wordless));
    }
    await allScored(this.banks[0]);
  }

  async answer(items: Item[], times: number): Promise<void> {
    const responses = this.room.answer(items, times);
    for (const bank of this.banks) {
      await bank.respond(responses);
      while ((await bank.status()).pending > 0) await sleep(50);
    }
  }

  /** The error of the fresh items' estimates at each checkpoint, in each bank. */
  async follow(name: string): Promise<number[][]> {
    const errors: number[][] = [(curves[name] = []), (curves[`${name}, no predictor`] = [])];
    for (const [step, responses] of CHECKPOINTS.entries()) {
      await this.answer(fresh, responses - (CHECKPOINTS[step - 1] ?? 0));
      if (responses === 10) await atRest(this.banks[0]);
      for (const [at, bank] of this.banks.entries()) errors[at].push(this.room.rmse(await viewsOf(bank, fresh)));
    }
    return errors;
  }
}

/** The number of responses at which a curve of errors falls to `error`. */
function responsesToReach(errors: number[], error: number): number {
  const step = errors.findIndex((value) => value <= error);
  if (step <= 0) return step === 0 ? 0 : NaN;
  const share = (errors[step - 1] - error) / (errors[step - 1] - errors[step]);
  return CHECKPOINTS[step - 1] + share * (CHECKPOINTS[step] - CHECKPOINTS[step - 1]);
}

async function trained(client: Itemwise, name: string, room: Classroom): Promise<Twins> {
  const twins = new Twins(client, name, room);
  await twins.submit(known);
  await twins.answer(known, KNOWN_RESPONSES);
  console.error(`${name}: ${(await atRest(twins.banks[0])).training?.detail}`);
  await twins.submit(fresh);
  return twins;
}

await withServe(async (client) => {
  const room = new Classroom(items, Number(seed));
  const truth = fresh.map(({ id }) => room.truth.get(id)!);

  const empty = client.bank("empty");
  await empty.configure();
  const events = await eventSink(empty);
  await empty.submit(fresh.map(unlabelled));
  const sent = (): number[] =>
    fresh.flatMap(({ id }) => events.find(({ data }) => data.id === id)?.data.prior.mean ?? []);
  while (sent().length < fresh.length) await sleep(250);
  figures.push(["Empty bank: Spearman of the webhooks' priors", spearman(sent(), truth)]);

  const twins = await trained(client, "trained", room);
  const priors = (await viewsOf(twins.banks[0], fresh)).map(({ prior }) => prior);
  const means = priors.map((prior) => prior.mean);
  const covered = priors.map((prior, at) => Number(Math.abs(prior.mean - truth[at]) <= Z_90 * prior.sd));
  const { worth_responses: claimed } = await twins.banks[0].predictor();
  const [ours, theirs] = await twins.follow("trained");
  figures.push(
    ["Trained bank: share of priors that are validated", mean(priors.map(({ validated }) => Number(validated)))],
    ["Trained bank: Spearman before any response", spearman(means, truth)],
    ["Trained bank: cover of 90% intervals", mean(covered)],
    ["A prior's worth in responses, measured", responsesToReach(theirs, ours[0])],
    ["A prior's worth in responses, as the bank reports it", claimed],
    [
      "The bank's own R² on items predicted before any response",
      (await twins.banks[0].predictor()).before_responses?.r2,
    ],
  );
  await twins.banks[0].delete();

  const silent = new Classroom(items, Number(seed), true);
  await (await trained(client, "silent text", silent)).follow("silent text");
  await client.bank("silent text").delete();
  const dayOne = new Twins(client, "silent text, day one", silent);
  await dayOne.submit(fresh);
  await dayOne.follow("silent text, day one");
});

console.log(table(["sat-math", ""], figures));
const rows = Object.entries(curves).map(([name, errors]) => [name, ...errors]);
console.log(`\n${table(["RMSE in logits, by responses", ...CHECKPOINTS.map(String)], rows)}`);
