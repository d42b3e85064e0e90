import type { Belief } from "../../maths/gaussian.ts";
import { type Accuracy, accuracy } from "./accuracy.ts";
import type { Engine, Estimator } from "./engine.ts";
import type { Scenario } from "./scenario.ts";
import type { World } from "./world.ts";

export interface Checkpoint extends Accuracy {
  responsesPerItem: number;
}

export interface LoopResult {
  /** Item accuracy over time: the engine's first, then each onlooker's. */
  curves: Checkpoint[][];
  /** At the end of each learner's last visit, in the second half of the run. */
  learners: Accuracy;
  /** After each learner's first ten answers: of everyone, and of the weakest and strongest sixth. */
  success: { all: number; weak: number; strong: number };
  visits: number;
  meanLength: number;
  /** The share of visits in which each item appeared. */
  exposure: number[];
}

const SETTLING_ANSWERS = 10;
const START = Date.UTC(2025, 0, 1);
const DAY_MS = 86_400_000;

/** The responses per item at which accuracy is measured: every count up to 40, and then about every tenth more. */
function nextCheckpoint(perItem: number, last: number): number {
  const step = perItem < 40 ? 1 : 5 * 2 ** Math.floor(Math.log2(perItem / 40));
  return Math.min(perItem + step, last);
}

/** Lets a world's learners visit an engine until the scenario's responses are in. Onlookers see the same responses. */
export function runLoop(scenario: Scenario, world: World, engine: Engine, onlookers: Estimator[] = []): LoopResult {
  const size = world.items.length;
  const total = size * scenario.responsesPerItem;
  const estimators = [engine, ...onlookers];
  const curves = estimators.map((): Checkpoint[] => []);
  const appearances = new Float64Array(size);
  const lastVisit = new Int32Array(size).fill(-1);
  const answered: number[] = [];
  const scored = new Map<number, { estimate: Belief; truth: number }>();
  const tallies = { all: [0, 0], weak: [0, 0], strong: [0, 0] };
  let checkpoint = 1;
  let responses = 0;
  let visits = 0;

  function measure(responsesPerItem: number): void {
    // Settling any earlier would show selection fresher estimates than its lag allows.
    if (responses === total) engine.settle();
    const truths = world.items.map(({ b }) => b);
    estimators.forEach((estimator, index) => {
      const estimates = truths.map((_, item) => estimator.difficulty(item));
      curves[index].push({ responsesPerItem, ...accuracy(estimates, truths) });
    });
  }

  function tally(group: keyof typeof tallies, score: number): void {
    tallies[group][0] += score;
    tallies[group][1]++;
  }

  for (; responses < total; visits++) {
    const learner = visits % (scenario.learners ?? Infinity);
    const before = responses;
    // A learner who returns does so a day later.
    let at = START + Math.floor(visits / (scenario.learners ?? Infinity)) * DAY_MS;
    engine.beginVisit(learner);
    answered[learner] ??= 0;
    for (let item; (item = engine.next(learner, at)) !== undefined;) {
      const answer = world.answer(learner, item);
      at += Math.round(answer.timeMs);
      for (const estimator of estimators) estimator.record(learner, item, answer, at);
      if (lastVisit[item] !== visits) appearances[item]++;
      lastVisit[item] = visits;
      if (answered[learner]++ >= SETTLING_ANSWERS && world.tries(learner)) {
        const ability = world.ability(learner);
        tally("all", answer.score);
        if (Math.abs(ability) > 0.967) tally(ability < 0 ? "weak" : "strong", answer.score);
      }
      if (++responses === checkpoint * size) {
        measure(checkpoint);
        checkpoint = nextCheckpoint(checkpoint, scenario.responsesPerItem);
      }
      if (responses === Math.ceil(total / 2) + 1) world.passHalfway();
    }
    if (responses === before) throw new RangeError("The engine served nothing in a whole visit.");
    if (2 * responses > total && world.tries(learner)) {
      scored.set(learner, { estimate: engine.ability(learner), truth: world.ability(learner) });
    }
  }
  const finals = [...scored.values()];
  const rate = ([scores, count]: number[]): number => scores / count;
  return {
    curves,
    learners: accuracy(
      finals.map(({ estimate }) => estimate),
      finals.map(({ truth }) => truth),
    ),
    success: { all: rate(tallies.all), weak: rate(tallies.weak), strong: rate(tallies.strong) },
    visits,
    meanLength: responses / visits,
    exposure: Array.from(appearances, (count) => count / visits),
  };
}
