/** Times selection beside jsCAT and a plain scan: npx tsx scripts/bench/selection.ts */
import { randomLcg, randomNormal } from "d3-random";
import { logistic } from "../../src/maths/logistic.ts";
import { quantile } from "../../src/maths/statistics.ts";
import { table } from "../../src/cli/table.ts";
import { withDefaults } from "../../src/records/default-settings.ts";
import { information } from "../../src/irt/curve.ts";
import type { SelectionRequest, SelectionSettings } from "../../src/selection/selection.ts";
import { LocalTutor } from "../../src/simulation/local-tutor.ts";
import { loadJsCat, type Zeta } from "./peers/jscat.ts";
import { cpuTime } from "./support/cpu-time.ts";

const SIZES = [1000, 10_000, 100_000];
const LENGTH = 20;
const ROUNDS = 11;
const CLASS = 200;

const random = randomLcg(0.42);
const normal = randomNormal.source(random)();
const Cat = loadJsCat();
const items = Array.from({ length: SIZES.at(-1)! }, (_, id): Zeta => {
  return { id, a: Math.exp(0.3 * normal()), b: 1.2 * normal(), c: 0.2 * random(), d: 1 };
});

function answer({ a, b, c }: Zeta, ability: number): number {
  return Number(random() < c + (1 - c) * logistic(a * (ability - b)));
}

const median = (values: number[]): number => quantile(values, 0.5);

/** Microseconds for a selection, and for a selection with the ability update and the item's. */
interface Cost {
  select: number;
  withUpdate: number;
}

/** Five topics, groups of four, and one item in ten new. */
function itemwise(size: number, settings: Partial<SelectionSettings>, request: SelectionRequest): Cost {
  const tutor = new LocalTutor(withDefaults(settings), random, 100);
  for (const { id, a, b, c } of items.slice(0, size)) {
    const known = id % 10 === 9 ? { prior: { mean: b, sd: 0.9 } } : { parameters: { a, b, c } };
    tutor.specify(id, { ...known, topics: [Math.floor(5 * random())], group: id >> 2 });
  }
  tutor.bank.flush();
  const rounds = Array.from({ length: ROUNDS }, (_, round): Cost => {
    const learners = Array.from({ length: CLASS }, (_, seat) => ({
      id: round * CLASS + seat,
      ability: normal(),
      item: 0,
    }));
    let selecting = 0;
    const start = cpuTime();
    for (let step = 0; step < LENGTH; step++) {
      const before = cpuTime();
      for (const learner of learners) learner.item = tutor.next(learner.id, request).items[0].item;
      selecting += cpuTime() - before;
      for (const { id, item, ability } of learners) {
        tutor.respond(id, { item, score: answer(items[item], ability), timeMs: 20_000 * Math.exp(0.5 * normal()) });
      }
    }
    return { select: selecting / (CLASS * LENGTH), withUpdate: (cpuTime() - start) / (CLASS * LENGTH) };
  });
  return { select: median(rounds.map((r) => r.select)), withUpdate: median(rounds.map((r) => r.withUpdate)) };
}

/** Maximum information and EAP, with no constraints, and with its defensive copy of the items turned off. */
function jsCat(size: number): Cost {
  const cat = new Cat({ method: "EAP" });
  let left = items.slice(0, size);
  const steps = Array.from({ length: size > 10_000 ? 5 : LENGTH }, (): Cost => {
    const start = cpuTime();
    const { nextStimulus, remainingStimuli } = cat.findNextItem(left, "MFI", false);
    const select = cpuTime() - start;
    const item = items[nextStimulus.id];
    cat.updateAbilityEstimate(item, answer(item, 0.5));
    left = remainingStimuli;
    return { select, withUpdate: cpuTime() - start };
  });
  return { select: median(steps.map((s) => s.select)), withUpdate: median(steps.map((s) => s.withUpdate)) };
}

/** Maximum information over typed arrays, with no constraints. */
function scan(size: number): Cost {
  const [a, b, c] = (["a", "b", "c"] as const).map((name) => Float32Array.from(items, (item) => item[name]));
  const times = Array.from({ length: 101 }, () => {
    const ability = normal();
    const start = cpuTime();
    let highest = 0;
    for (let item = 0; item < size; item++)
      highest = Math.max(highest, information(a[item], c[item], ability - b[item]));
    return highest > 0 ? cpuTime() - start : NaN;
  });
  return { select: median(times), withUpdate: NaN };
}

const exclude = new Set(Array.from({ length: 50 }, (_, i) => 17 * i));
const test: Partial<SelectionSettings> = {
  mode: "assessment",
  stop: { max_items: LENGTH },
  max_exposure: 0.2,
  quotas: { 0: 3, 1: 2, 2: 2, 3: 2, 4: 1 },
};
const subjects: [string, (size: number) => Cost][] = [
  ["Test: cap, quotas, groups, exclude", (size) => itemwise(size, test, { count: 1, exclude })],
  ["Practice: groups, exclude", (size) => itemwise(size, {}, { count: 1, exclude })],
  ["Practice: also topics, risk", (size) => itemwise(size, {}, { count: 1, exclude, topics: [1, 3], risk: "low" })],
  ["Practice: apme", (size) => itemwise(size, { policy: "apme" }, { count: 1, exclude })],
  ["Plain scan", scan],
  ["jsCAT", jsCat],
];
// A first pass lets the compiler settle.
for (const [, measure] of subjects) measure(SIZES[0]);
const costs = subjects.map(([, measure]) => SIZES.map(measure));
const [scanned, peer] = costs.slice(-2);
const sizes = SIZES.map((size) => size.toLocaleString("en"));

const selections = costs.map((row, subject) => {
  const [small, , large] = row.map(({ select }) => select);
  const ratios = [large / small, scanned[2].select / large, peer[2].select / large];
  return [subjects[subject][0], ...row.map(({ select }) => select), ...ratios];
});
console.log(table(["One selection, µs", ...sizes, "growth", "× scan", "× jsCAT"], selections, 1));
const updates = costs.flatMap((row, subject) =>
  row === scanned
    ? []
    : [[subjects[subject][0], ...row.map(({ withUpdate }) => withUpdate), peer[1].withUpdate / row[1].withUpdate]],
);
console.log(`\n${table(["Update and selection, µs", ...sizes, "× jsCAT at 10,000"], updates, 1)}`);
