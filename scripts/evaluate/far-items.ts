/**
 * The cover of 90% intervals on items that lie beyond the training items: npx tsx scripts/evaluate/far-items.ts [DATA].
 * "commands" is `train` then `predict`. "bank" is a bank's own retraining and priors, from measurements with an error.
 */
import { join } from "node:path";
import { randomLcg, randomNormal } from "d3-random";
import { loadFeatures } from "../../src/cli/predictors/load.ts";
import { readItemFile } from "../../src/cli/read-file.ts";
import { table, type Cell } from "../../src/cli/table.ts";
import { itemFeatures, type ItemFeatures } from "../../src/coldstart/features/item-features.ts";
import { fixedShuffle } from "../../src/coldstart/predictors/example.ts";
import { metricsOf } from "../../src/coldstart/predictors/metrics.ts";
import { predictAll } from "../../src/coldstart/predictors/predict.ts";
import { trainPredictor } from "../../src/coldstart/predictors/train.ts";
import { priorFor } from "../../src/coldstart/priors/prior.ts";
import { retrain } from "../../src/coldstart/priors/retrain.ts";
import type { Belief } from "../../src/maths/gaussian.ts";
import { mean, sd } from "../../src/maths/statistics.ts";
import { templatedCourse } from "../../tests/support/templated-course.ts";
import { loadSat, SAT_SETS } from "./cold-start/sat.ts";

interface Case {
  features: ItemFeatures;
  /** In logits. */
  target: number;
  known: boolean;
}

const MEASUREMENT_SD = 0.3;
const normal = randomNormal.source(randomLcg(0.5))();

/** Cover and mean sd: for the commands, and then for a bank. */
function cover(cases: Case[]): number[] {
  const [known, rest] = [true, false].map((side) => cases.filter((one) => one.known === side));
  const score = (beliefs: Belief[]): number[] => [
    metricsOf(beliefs.map((belief, at) => ({ mean: belief.mean, sd: belief.sd, target: rest[at].target }))).coverage!,
    mean(beliefs.map((belief) => belief.sd)),
  ];
  const commands = predictAll(
    trainPredictor(known, { fewerTraces: false, fileOrder: true }).model,
    rest.map(({ features }) => features),
  );
  const targets = known.map(({ target }) => target);
  const bank = { mean: mean(targets), sd: sd(targets) };
  const items = cases.map(({ features, target, known }, item) => ({
    item,
    id: String(item),
    record: { features },
    measured: known ? { mean: target + MEASUREMENT_SD * normal(), sd: MEASUREMENT_SD } : null,
  }));
  const unanswered = items.filter(({ measured }) => !measured);
  const sample = [...fixedShuffle(unanswered).slice(0, 100), ...items.filter(({ measured }) => measured)];
  const predictors = { uploaded: null, learned: retrain(sample, null, bank).learned, bank };
  return [
    ...score(commands),
    ...score(unanswered.map(({ record, item }) => priorFor(predictors, record, item).prior ?? bank)),
  ];
}

const rows: Cell[][] = [];
function report(name: string, split: string, runs: Case[][]): void {
  const figures = runs.map(cover);
  const lowest = Math.min(...figures.flatMap(([commands, , bank]) => [commands, bank]));
  rows.push([name, split, ...figures[0].map((_, column) => mean(figures.map((run) => run[column]))), lowest]);
}

for (const wording of ["templates", "topics", "numbers", "steps", "nothing"] as const) {
  const runs = (mixed: boolean, known: (place: number, at: number) => boolean): Case[][] =>
    [1, 2, 3, 4].map((seed) =>
      templatedCourse(wording, { seed, mixed }).course.map(({ item, place, difficulty }, at) => ({
        features: itemFeatures(item, []),
        target: difficulty,
        known: known(place, at),
      })),
    );
  report(
    `course: ${wording}`,
    "first third",
    runs(false, (place) => place < 40),
  );
  report(
    `course: ${wording}`,
    "easiest third, in no order",
    runs(true, (place) => place < 40),
  );
  report(
    `course: ${wording}`,
    "every other item, in order",
    runs(false, (place) => place % 2 === 0),
  );
  report(
    `course: ${wording}`,
    "any two thirds",
    runs(true, (_, at) => at < 80),
  );
}

/** Levels are spread over their bands, as measured difficulties would be. The items are submitted in no order. */
function reportOnLevels(name: string, items: { features: ItemFeatures; level: number; topic: string }[]): void {
  const levels = items.map(({ level }) => level);
  const [centre, spread] = [mean(levels), sd(levels)];
  type Drawn = (typeof items)[number] & { target: number };
  const draw = (): Drawn[] =>
    fixedShuffle(items).map((one) => ({ ...one, target: (one.level - centre) / spread + 0.35 * normal() }));
  const topics = [...new Set(items.map(({ topic }) => topic))].sort();
  const split = (known: (one: Drawn, at: number) => boolean, cases = draw()): Case[] =>
    cases.map((one, at) => ({ features: one.features, target: one.target, known: known(one, at) }));
  const easiestThird = (cases: Drawn[]): Case[] => {
    const third = cases.map(({ target }) => target).sort((a, b) => a - b)[Math.floor(cases.length / 3)];
    return split(({ target }) => target < third, cases);
  };
  report(name, "easiest third", Array.from({ length: 4 }, draw).map(easiestThird));
  report(
    name,
    "other topics",
    [0, 1].map((side) => split(({ topic }) => topics.indexOf(topic) % 2 === side)),
  );
  report(
    name,
    "any half",
    [0, 1].map((side) => split((_, at) => at % 2 === side)),
  );
}

const data = process.argv[2];
if (data) {
  const { items } = await readItemFile(join(data, "items/math500.jsonl.gz"));
  const features = await loadFeatures(
    items.map((item) => ({ ...item, traces: [] })),
    true,
  );
  reportOnLevels(
    "math500, text alone",
    items.map(({ label, topics }, at) => ({ features: features[at], level: Number(label), topic: topics![0] })),
  );
  for (const name of SAT_SETS)
    reportOnLevels(
      name,
      (await loadSat(data, name)).map(({ features, target, topics }) => ({
        features,
        level: target,
        topic: topics[0],
      })),
    );
}
console.log(table(["items", "trained on", "commands: cover", "sd", "bank: cover", "sd", "lowest of any run"], rows, 2));
