/**
 * What scoring's traces buy: `npx tsx scripts/evaluate/solver-traces.ts DATA`. The stored traces of one model, in its
 * four profiles, stand in for an endpoint. Nothing is embedded.
 */
import { join } from "node:path";
import { mean, sd } from "../../src/maths/statistics.ts";
import { loadLabeller } from "../../src/cli/load-models.ts";
import { readItemFile } from "../../src/cli/read-file.ts";
import { table, type Cell } from "../../src/cli/table.ts";
import type { LabelledTrace } from "../../src/coldstart/episodes/episode.ts";
import { labelTrace } from "../../src/coldstart/episodes/label-trace.ts";
import { itemFeatures, type ItemFeatures } from "../../src/coldstart/features/item-features.ts";
import { consensusAgainstKey } from "../../src/coldstart/features/solver-answer.ts";
import type { Predictors } from "../../src/coldstart/priors/predictors.ts";
import { priorFor } from "../../src/coldstart/priors/prior.ts";
import { retrain } from "../../src/coldstart/priors/retrain.ts";
import { nextRequest } from "../../src/coldstart/scoring/next-request.ts";
import { PROFILES } from "../../src/coldstart/traces/prompts.ts";
import type { Item } from "../../src/records/item.ts";
import { Classroom } from "./cold-start/classroom.ts";

const MODEL = /qwen3-32b/i;
const labeller = await loadLabeller();
const spending: Cell[][] = [];
const flagging: Cell[][] = [];

/** The item's features once it has all the traces that scoring would buy. */
function bought(predictors: Predictors, all: ItemFeatures, item: number): ItemFeatures {
  const first = (count: number): ItemFeatures => ({ ...all, traces: all.traces.slice(0, count) });
  const solvers = PROFILES.slice(0, all.traces.length).map((profile) => ({ model: "", profile }));
  let count = 0;
  while (nextRequest(predictors, first(count), item, { solvers, raters: [], ratingCost: 1 })) count++;
  return first(count);
}

function misKeyed(item: Item): Item {
  const keys = item.options!.map(({ key }) => key);
  return { ...item, answer: keys[(keys.indexOf(item.answer!) + 1) % keys.length] };
}

for (const name of ["sat-math", "sat-reading"]) {
  const { items } = await readItemFile(join(process.argv[2], `items/${name}.jsonl.gz`), {});
  const { truth } = new Classroom(items, 1);
  const bank = { mean: mean([...truth.values()]), sd: sd([...truth.values()]) };
  const labelled: LabelledTrace[][] = [];
  for (const item of items) {
    const own = PROFILES.flatMap(
      (profile) => item.traces!.find((trace) => MODEL.test(trace.model!) && trace.profile === profile) ?? [],
    );
    labelled.push(await Promise.all(own.map((trace) => labelTrace(labeller, item, trace))));
  }
  const measured = items.map((item, at) => ({
    item: at,
    id: item.id,
    record: { features: itemFeatures(item, labelled[at]), group: item.group },
    measured: { mean: truth.get(item.id)!, sd: 0 },
  }));
  const fresh = measured.filter(({ item }) => items[item].fold === 0);
  const dayOne: Predictors = { uploaded: null, learned: null, bank };
  const trained = {
    ...dayOne,
    learned: retrain(
      measured.filter((one) => !fresh.includes(one)),
      null,
      bank,
    ).learned,
  };
  const policies: Record<string, (all: ItemFeatures, item: number) => ItemFeatures> = {
    none: (all) => ({ ...all, traces: [] }),
    one: (all) => ({ ...all, traces: all.traces.slice(0, 1) }),
    "as scoring buys them": (all, item) => bought(trained, all, item),
    "all four": (all) => all,
  };
  for (const [policy, choose] of Object.entries(policies)) {
    const chosen = fresh.map(({ item, record }) => choose(record.features, item));
    const errors = fresh.map(
      ({ item, measured }, at) =>
        (priorFor(trained, { features: chosen[at] }, item).prior ?? bank).mean - measured.mean,
    );
    spending.push([
      name,
      policy,
      mean(chosen.map(({ traces }) => traces.length)),
      Math.sqrt(mean(errors.map((error) => error ** 2))),
    ]);
  }

  const flagged = (keyed: (item: Item) => Item): number =>
    mean(
      items.flatMap((item, at) =>
        item.options?.length
          ? Number(consensusAgainstKey(bought(dayOne, itemFeatures(keyed(item), labelled[at]), at)) !== undefined)
          : [],
      ),
    );
  flagging.push([name, flagged(misKeyed), flagged((item) => item)]);
}
console.log(table(["bank", "traces", "traces an item", "RMSE of the prior"], spending));
console.log(`\n${table(["flagged by solvers, on day one", "with a wrong key", "with the right key"], flagging)}`);
