/**
 * A bank that teaches its own predictor, through `itemwise serve`: `npx tsx scripts/evaluate/cold-start.ts DATA [SEED]`.
 */
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { mean, spearman } from "../../src/maths/statistics.ts";
import { Z_90 } from "../../src/maths/gaussian.ts";
import { shuffled } from "../../src/maths/random.ts";
import { readItemFile } from "../../src/cli/read-file.ts";
import { table, type Cell } from "../../src/cli/table.ts";
import { seededRandom } from "../../src/simulation/closed-loop/world.ts";
import { eventSink } from "../bench/support/event-sink.ts";
import { withServe } from "../bench/support/served.ts";
import { Classroom, unlabelled, viewsOf } from "./cold-start/classroom.ts";
import { Twins } from "./cold-start/twins.ts";

const KNOWN_ITEMS = 800;
const CHECKPOINTS = [0, 1, 2, 3, 4, 6, 8, 10, 14, 20];

const [data, seed = "1"] = process.argv.slice(2);
const file = await readItemFile(join(data, "items/sat-math.jsonl.gz"), {});
const items = shuffled(file.items, seededRandom(Number(seed), "split"));
const [known, fresh] = [items.slice(0, KNOWN_ITEMS), items.slice(KNOWN_ITEMS)];
const figures: Cell[][] = [];
const curves: Cell[][] = [];

/** The number of responses at which a curve of errors falls to `error`. */
function responsesToReach(errors: number[], error: number): number {
  const step = errors.findIndex((value) => value <= error);
  if (step <= 0) return step === 0 ? 0 : NaN;
  const share = (errors[step - 1] - error) / (errors[step - 1] - errors[step]);
  return CHECKPOINTS[step - 1] + share * (CHECKPOINTS[step] - CHECKPOINTS[step - 1]);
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

  const twins = new Twins(client, "trained", room);
  await twins.teach(known);
  await twins.submit(fresh);
  const priors = (await viewsOf(twins.banks[0], fresh)).map(({ prior }) => prior);
  const means = priors.map((prior) => prior.mean);
  const covered = priors.map((prior, at) => Number(Math.abs(prior.mean - truth[at]) <= Z_90 * prior.sd));
  const { worth_responses: claimed } = await twins.banks[0].predictor();
  const [ours, theirs] = await twins.follow(fresh, CHECKPOINTS);
  curves.push(["with the predictor", ...ours], ["without", ...theirs]);
  figures.push(
    ["Trained bank: share of priors that are validated", mean(priors.map(({ validated }) => Number(validated)))],
    ["Trained bank: Spearman before any response", spearman(means, truth)],
    ["Trained bank: cover of 90% intervals", mean(covered)],
    ["A prior's worth in responses, measured", responsesToReach(theirs, ours[0])],
    ["A prior's worth in responses, as the bank reports it", claimed],
  );
});

console.log(table(["sat-math", ""], figures));
console.log(`\n${table(["RMSE in logits, by responses", ...CHECKPOINTS.map(String)], curves)}`);
