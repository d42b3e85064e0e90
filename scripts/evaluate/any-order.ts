/**
 * Whether a live bank is right in any order, through the HTTP API of a service of its own and with default settings:
 * npx tsx scripts/evaluate/any-order.ts DATA [FIRST_SEED] [PART…]. The parts are those of PARTS.
 */
import { join } from "node:path";
import { randomLcg, randomNormal } from "d3-random";
import { fit } from "../../src/calibration/batch/fit.ts";
import { statusWhen } from "../../src/cli/connect.ts";
import { readResponseFile } from "../../src/cli/read-file.ts";
import { type Cell, table } from "../../src/cli/table.ts";
import type { BankClient, ItemView, Itemwise, LearnerResponse, Settings } from "../../src/client/index.ts";
import type { Belief } from "../../src/maths/gaussian.ts";
import { logistic } from "../../src/maths/logistic.ts";
import { mean, rootMeanSquare, sd } from "../../src/maths/statistics.ts";
import { shuffled } from "../../src/maths/random.ts";
import { accuracy } from "../../src/simulation/closed-loop/accuracy.ts";
import { scenarioWith } from "../../src/simulation/closed-loop/scenario.ts";
import { World } from "../../src/simulation/closed-loop/world.ts";
import { type DesignName, DESIGNS } from "../../src/simulation/designs/design-names.ts";
import { designLog } from "../../src/simulation/designs/designs.ts";
import { judge, meanTrial } from "../../src/simulation/designs/trial.ts";
import { withServe } from "../bench/support/served.ts";

const [data, firstSeed = "101", ...wanted] = process.argv.slice(2);
const SEEDS = [0, 1, 2, 3].map((offset) => Number(firstSeed) + offset);
const MODES = ["practice", "assessment"] as const;
let banks = 0;

async function newBank(client: Itemwise, settings: Partial<Settings> = {}): Promise<BankClient> {
  const bank = client.bank(`bank-${++banks}`);
  await bank.configure(settings);
  return bank;
}

/** The items by id, once the bank has refitted of its own accord. */
async function itemsOf(bank: BankClient): Promise<Map<string, ItemView>> {
  await statusWhen(bank, ({ pending, refit }) => pending === 0 && refit.state === "idle");
  const items = new Map<string, ItemView>();
  for await (const item of bank.items()) items.set(item.id, item);
  return items;
}

async function readLog(name: string): Promise<LearnerResponse[]> {
  const rows: LearnerResponse[] = [];
  for await (const batch of readResponseFile(join(data, `logs/${name}.csv.gz`)).batches) rows.push(...batch);
  return rows.map((row) => ({ ...row, id: "1" }));
}

async function designs(client: Itemwise): Promise<string> {
  const rows: Cell[][] = [];
  for (const name of Object.keys(DESIGNS) as DesignName[]) {
    const byMode = MODES.map(async (mode) => {
      const trials = SEEDS.map(async (seed) => {
        const [log, bank] = [designLog(name, seed), await newBank(client, { mode })];
        await bank.respond(
          log.rows.map(({ learner, item, score, at, topic }, id) => ({
            id: String(id),
            learner: `u${learner}`,
            item: String(item),
            score,
            at: at === undefined ? undefined : new Date(at).toISOString(),
            topic: topic?.toString(),
          })),
        );
        const items = await itemsOf(bank);
        await bank.delete();
        return judge(
          log,
          log.difficulties.map((_, item) => items.get(String(item))!),
        );
      });
      return meanTrial(await Promise.all(trials));
    });
    const [practice, assessment] = await Promise.all(byMode);
    rows.push([
      name,
      practice.error,
      practice.calibrateError,
      practice.cover,
      practice.flagged,
      assessment.error,
      assessment.cover,
      assessment.flagged,
    ]);
  }
  return table(["Design", "error", "calibrate's", "cover", "flagged", "as an assessment", "cover", "flagged"], rows);
}

async function orders(client: Itemwise): Promise<string> {
  const log = await readLog("spisa-general-knowledge");
  const totals = (field: "learner" | "item"): Map<string, number> =>
    log.reduce(
      (sums, row) => sums.set(row[field], (sums.get(row[field]) ?? 0) + row.score!),
      new Map<string, number>(),
    );
  const [byLearner, byItem] = [totals("learner"), totals("item")];
  const [learners, ids] = [byLearner, byItem].map(
    (sums) => new Map([...sums.keys()].map((id, number) => [id, number])),
  );
  const batch = fit({
    learner: Int32Array.from(log, (row) => learners.get(row.learner)!),
    item: Int32Array.from(log, (row) => ids.get(row.item)!),
    score: Float32Array.from(log, (row) => row.score!),
    learners: learners.size,
    items: ids.size,
  });
  const sorted = (...keys: ((row: LearnerResponse) => number)[]): LearnerResponse[] =>
    log.toSorted((one, other) => keys.map((key) => key(one) - key(other)).find(Boolean) ?? 0);
  const files = {
    shuffled: shuffled(log, randomLcg(SEEDS[0])),
    "easy first": sorted(
      (row) => learners.get(row.learner)!,
      (row) => -byItem.get(row.item)!,
    ),
    "by question": sorted((row) => ids.get(row.item)!),
    "by total": sorted((row) => byLearner.get(row.learner)!),
  };
  const rows: Cell[][] = [];
  for (const [order, file] of Object.entries(files)) {
    const bank = await newBank(client);
    await bank.respond(file);
    const items = await itemsOf(bank);
    const gaps = [...ids].map(([id, item]) => items.get(id)!.difficulty.mean - batch.item(item).difficulty.mean);
    rows.push([
      order,
      rootMeanSquare(gaps),
      [...items.values()].flatMap(({ flags }) => flags.map(({ kind }) => kind)).join(" "),
    ]);
  }
  return table(["spisa's rows", "RMS gap to calibrate", "flags"], rows);
}

/** 200 four-option items, served adaptively until each has had 120 responses on average. */
async function guessing(client: Itemwise): Promise<string> {
  const rows: Cell[][] = [];
  for (const mode of MODES) {
    for (const name of ["guessing", "plain"] as const) {
      const world = new World(scenarioWith({ world: name, items: 200, seed: SEEDS[0] }));
      const bank = await newBank(client, { mode });
      const options = ["A", "B", "C", "D"].map((key) => ({ key, text: key }));
      await bank.submit(world.items.map((_, item) => ({ id: String(item), options, answer: "A" })));
      let [visits, responses] = [0, 0];
      const keepVisiting = async (): Promise<void> => {
        while (responses < 120 * 200) {
          const number = visits++;
          const learner = `u${number}`;
          let reply = await bank.next({ learner });
          for (let turn = 0; !reply.done && (mode === "assessment" || turn < 20); turn++, responses++) {
            const item = reply.items[0].id;
            const { score } = world.answer(number, Number(item));
            reply = await bank.next({ learner, response: { id: String(turn), item, score } });
          }
        }
      };
      await Promise.all(Array.from({ length: 16 }, keepVisiting));
      const items = await itemsOf(bank);
      const estimates = world.items.map((_, item) => items.get(String(item))!.difficulty);
      const { rmse, coverage } = accuracy(
        estimates,
        world.items.map(({ b }) => b),
      );
      rows.push([mode, world.items[0].c, items.get("0")!.guessing, rmse, coverage]);
    }
  }
  return table(["Mode", "true c", "learned c", "error", "cover"], rows);
}

/** The empirical reliability: the variance of the abilities, over that plus their mean squared sd. */
async function marks(client: Itemwise): Promise<string> {
  const rows: Cell[][] = [];
  for (const name of ["timss-partial-credit", "verbal-aggression"]) {
    const bank = await newBank(client);
    await bank.respond(await readLog(name));
    await itemsOf(bank);
    const abilities: Belief[] = [];
    for await (const { ability } of bank.learners()) abilities.push(ability);
    const variance = sd(abilities.map((ability) => ability.mean)) ** 2;
    rows.push([name, variance / (variance + mean(abilities.map((ability) => ability.sd ** 2)))]);
  }
  return table(["Log", "reliability"], rows);
}

/** Six weekly topics of ten shuffled items, on each of which 200 learners gain 1.5. */
async function gains(client: Itemwise): Promise<string> {
  const random = randomLcg(SEEDS[0]);
  const normal = randomNormal.source(random)();
  const [abilities, difficulties] = [200, 60].map((length) => Array.from({ length }, () => normal()));
  const bank = await newBank(client);
  for (let week = 0; week < 6; week++) {
    const items = [...difficulties.keys()].slice(10 * week, 10 * week + 10);
    const rows = abilities.flatMap((ability, learner) =>
      shuffled(items, random).map((item, turn) => ({
        learner: `u${learner}`,
        item: String(item),
        topic: String(week),
        at: new Date(Date.UTC(2026, 8, 7 + 7 * week, 9, turn)).toISOString(),
        correct: random() < logistic(ability + 0.15 * turn - difficulties[item]),
      })),
    );
    await bank.respond(rows);
  }
  await itemsOf(bank);
  const shown: number[] = [];
  for await (const { ability } of bank.learners()) shown.push(ability.mean);
  return table(
    ["True gain", "topic_gain", "mean ability"],
    [[1.5, (await bank.status()).learned.topic_gain, mean(shown)]],
  );
}

/** Adaptive tests with a cut and no anchors: 300 candidates, and then 300 who are 0.8 abler. */
async function standard(client: Itemwise): Promise<string> {
  const random = randomLcg(SEEDS[0]);
  const normal = randomNormal.source(random)();
  const difficulties = Array.from({ length: 60 }, () => normal());
  const bank = await newBank(client, { mode: "assessment", stop: { cut: 0, max_items: 20 } });
  await bank.submit(difficulties.map((_, item) => ({ id: String(item) })));
  const rows: Cell[][] = [];
  for (const abler of [0, 0.8]) {
    for (let candidate = 0; candidate < 300; candidate++) {
      const [learner, ability] = [`${abler}-${candidate}`, abler + normal()];
      for (let reply = await bank.next({ learner }); !reply.done;) {
        const item = reply.items[0].id;
        reply = await bank.next({
          learner,
          response: { item, correct: random() < logistic(ability - difficulties[Number(item)]) },
        });
      }
    }
    const items = [...(await itemsOf(bank)).values()];
    rows.push([
      abler,
      mean(items.map(({ difficulty }) => difficulty.mean)),
      (await bank.status()).learned.learner_mean,
    ]);
  }
  return table(["After the cohort at", "mean difficulty", "learners' mean"], rows);
}

const PARTS = { designs, orders, guessing, marks, gains, standard };

await withServe(async (client) => {
  for (const [name, part] of Object.entries(PARTS))
    if (wanted.length === 0 || wanted.includes(name)) console.log(`${await part(client)}\n`);
});
