/** Times the online model's steps beside an Elo update on the same responses: npx tsx scripts/bench/model.ts */
import { randomLcg, randomNormal } from "d3-random";
import { BankModel } from "../../src/calibration/bank-model.ts";
import { SUMS_WIDTH } from "../../src/calibration/hyperparameters.ts";
import { BARE_ITEM } from "../../src/calibration/bank/item-spec.ts";
import { EVIDENCE_WIDTH } from "../../src/calibration/evidence.ts";
import { STATE_WIDTH } from "../../src/calibration/item-state.ts";
import { MEMORY_WIDTH, newLearner, type Observation, observe, predict } from "../../src/calibration/learner.ts";
import { logistic } from "../../src/maths/logistic.ts";
import { type Cell, table } from "../../src/cli/table.ts";
import { eloPredictions, USUAL_STEPS } from "../../src/simulation/backtest/elo.ts";
import { cpuTime } from "./support/cpu-time.ts";

const SIZES = [1000, 10_000, 100_000];
const RESPONSES = 400_000;
const LEARNERS = 2000;
const FLUSH = 1000;
const SPECS = Array.from({ length: 10 }, (_, topic) => ({ ...BARE_ITEM, topics: [topic] }));

const random = randomLcg(0.42);
const normal = randomNormal.source(random)();

/** Milliseconds of CPU. */
function cpu(work: () => void): number {
  const before = cpuTime();
  work();
  return (cpuTime() - before) / 1000;
}

function settle(model: BankModel): void {
  do model.refresh();
  while (!model.settled);
}

function measure(size: number): Cell[] {
  const abilities = Array.from({ length: LEARNERS }, normal);
  const difficulties = Array.from({ length: size }, normal);
  const responses = Array.from({ length: RESPONSES }, (_, row): Observation => {
    const item = Math.floor(random() * size);
    const score = Number(random() < logistic(abilities[row % LEARNERS] - difficulties[item]));
    return {
      item,
      score,
      marks: score,
      timeMs: 20_000 * Math.exp(0.5 * normal()),
      at: 1e12 + 20 * row,
      option: score,
      keyRevision: 0,
    };
  });
  const model = new BankModel("practice");
  for (let item = 0; item < size; item++) model.specify(item, SPECS[item % SPECS.length]);
  const learners = abilities.map(() => newLearner(model.values));
  const memory = new Float64Array(MEMORY_WIDTH);
  const sums = new Float64Array(SUMS_WIDTH);
  const evidence = new Float64Array(FLUSH * EVIDENCE_WIDTH);
  const spent = { observe: 0, fold: 0, refresh: 0 };
  for (let start = 0; start < RESPONSES; start += FLUSH) {
    spent.observe += cpu(() => {
      for (let row = start; row < start + FLUSH; row++) {
        const offset = (row - start) * EVIDENCE_WIDTH;
        observe(
          learners[row % LEARNERS],
          memory.fill(0),
          responses[row],
          model.table,
          model.values,
          sums,
          evidence,
          offset,
        );
      }
    });
    spent.fold += cpu(() => model.fold(evidence));
    spent.refresh += cpu(() => {
      model.report(sums);
      settle(model);
    });
    sums.fill(0);
  }
  const predicting = cpu(() => {
    for (let row = 0; row < RESPONSES; row++)
      predict(learners[(row >> 4) % LEARNERS], memory, responses[row].item, model.table, model.values, NaN);
  });
  const restart = cpu(() => {
    const restored = new BankModel("practice", model.save());
    restored.reserve(size);
    for (let item = 0; item < size; item++) restored.specify(item, SPECS[item % SPECS.length]);
    for (let item = 0; item < size; item++) restored.setState(item, model.states, item * STATE_WIDTH);
    settle(restored);
  });
  const rows = responses.map((_, row) => row);
  const log = {
    learner: rows.map((row) => row % LEARNERS),
    item: responses.map(({ item }) => item),
    score: responses.map(({ score }) => score),
    learners: LEARNERS,
    items: size,
  };
  const elo = cpu(() => eloPredictions(log, USUAL_STEPS, rows));
  const each = [predicting, spent.observe, spent.fold, spent.refresh, elo].map((ms) => (1000 * ms) / RESPONSES);
  return [size, ...each, RESPONSES / spent.fold / 1000, spent.fold / elo, Math.round(restart)];
}

measure(SIZES[0]);
const header = [
  "Items",
  "predict µs",
  "observe µs",
  "fold µs",
  "refresh µs",
  "Elo µs",
  "million folds/s",
  "fold ÷ Elo",
  "restart ms",
];
console.log(table(header, SIZES.map(measure), 2));
