import { randomLcg } from "d3-random";
import { describe, expect, test } from "vitest";
import { describeValues } from "../../src/calibration/bank/describe-values.ts";
import { fit } from "../../src/calibration/batch/fit.ts";
import { overallAbility, topicAbility } from "../../src/calibration/learner.ts";
import { logistic } from "../../src/maths/logistic.ts";
import { mean, sd } from "../../src/maths/statistics.ts";
import { shuffled } from "../../src/maths/random.ts";
import { isNew } from "../../src/selection/new-items.ts";
import { ItemwiseEngine } from "../../src/simulation/closed-loop/itemwise-engine.ts";
import { runLoop } from "../../src/simulation/closed-loop/run-loop.ts";
import { scenarioWith } from "../../src/simulation/closed-loop/scenario.ts";
import { World } from "../../src/simulation/closed-loop/world.ts";
import { type DesignName, DESIGNS } from "../../src/simulation/designs/design-names.ts";
import { designLog } from "../../src/simulation/designs/designs.ts";
import { bankAfter, judge, meanTrial } from "../../src/simulation/designs/trial.ts";
import { LocalBank } from "../../src/simulation/local-bank.ts";
import { expectNear, simulatedClass } from "../calibration/simulated-class.ts";

test.each(Object.keys(DESIGNS) as DesignName[])("the %s design is measured as well as calibrate does", (name) => {
  const trials = (["practice", "assessment"] as const).map((mode, seed) => {
    const log = designLog(name, 20 + seed);
    const { model } = bankAfter(log, mode === "assessment" && name !== "practice" ? mode : "practice");
    const { practice_gain, topic_gain } = describeValues(model.values);
    if (name !== "practice") expect([practice_gain, topic_gain]).toEqual([0, 0]);
    return judge(
      log,
      log.difficulties.map((_, item) => model.describe(item)),
    );
  });
  const { error, calibrateError, cover, flagged } = meanTrial(trials);
  expect(error).toBeLessThan(1.15 * calibrateError + 0.02);
  expect(cover).toBeGreaterThanOrEqual(0.8);
  expect(flagged).toBeLessThan(0.04);
});

test.each([1, 2, 3, 4])("a small class's estimates do not depend on the refits before the last (seed %i)", (seed) => {
  const random = randomLcg(seed / 100);
  const sheets = Array.from({ length: 28 }, () => 4 * random() - 2).map((ability) =>
    Array.from({ length: 12 }, (_, item) => {
      const score = Number(random() < 0.25 + 0.75 * logistic(ability + 1 - item / 3));
      return { item, score, cohort: "one" };
    }),
  );
  const [atOnce, byTurns] = [false, true].map((pausing) => {
    const bank = new LocalBank("assessment");
    for (let item = 0; item < 12; item++) bank.specify(item, { options: 4 });
    for (const [learner, sheet] of (pausing ? [...sheets].reverse() : sheets).entries()) {
      for (const response of sheet) bank.respond(learner, response);
      if (pausing) bank.flush();
    }
    bank.flush();
    return sheets[0].map(({ item }) => bank.table.difficulty(item));
  });
  atOnce.forEach((difficulty, item) => expectNear(byTurns[item], difficulty, 0.001));
});

describe("practice", () => {
  /** Six weeks, one topic a week in shuffled order. Learners gain 1.5 on each over its ten items. */
  function course() {
    const it = simulatedClass({ items: 60 });
    const abilities = Array.from({ length: 200 }, () => it.normal());
    for (const item of it.ids) it.bank.specify(item, { topics: [Math.floor(item / 10)] });
    for (let week = 0; week < 6; week++)
      for (const [learner, ability] of abilities.entries())
        for (const [turn, item] of shuffled(it.ids.slice(10 * week, 10 * week + 10), it.random).entries()) {
          const gain = (1.5 * Math.log1p(turn)) / Math.log(11);
          const at = 1.8e12 + week * 6.048e8 + turn * 30_000;
          it.bank.respond(learner, { item, score: it.draw(ability + gain - it.difficulties[item]), at });
        }
    it.bank.flush();
    return it;
  }
  const { bank } = course();
  const ability = (learner: number) => overallAbility(bank.learner(learner), bank.values).mean;

  test("a gain that the design shows is found, and the class's ability shows it", () => {
    expectNear(describeValues(bank.values).topic_gain, 1.5, 0.3);
    expectNear(mean(Array.from({ length: 200 }, (_, learner) => ability(learner))), 1.5, 0.3);
  });

  test("beginning a new topic does not lower it", () => {
    const before = ability(0);
    bank.specify(60, { topics: [6], parameters: { b: topicAbility(bank.learner(0), 6, bank.values).mean } });
    bank.respond(0, { item: 60, score: 0.5 });
    expect(ability(0)).toBeGreaterThan(before - 0.005);
  });

  test("rapid misses earn none", () => {
    const onTopic = () => topicAbility(bank.learner(1), 0, bank.values).mean;
    const before = onTopic();
    for (let turn = 0; turn < 40; turn++) bank.respond(1, { item: turn % 10, score: 0, timeMs: 300 });
    expect(onTopic()).toBeLessThan(before + 0.02);
  });
});

test("one learner's thousand answers move no bank-wide value or item far", () => {
  const { bank, teach, estimates } = simulatedClass({ items: 100 });
  teach(150, 20);
  const [before, learned] = [estimates(), describeValues(bank.values)];
  for (let turn = 0; turn < 1000; turn++) bank.respond(150, { item: (turn * 7) % 100, score: Number(turn >= 100) });
  bank.flush();
  expect(describeValues(bank.values).practice_gain).toBe(0);
  expectNear(describeValues(bank.values).difficulty_mean, learned.difficulty_mean, 0.15);
  for (const [item, after] of estimates().entries()) expectNear(after.mean, before[item].mean, before[item].sd);
});

test.each([
  ["assessment", "guessing", 0.25],
  ["practice", "guessing", 0.25],
  ["practice", "plain", 0],
] as const)("adaptive %s on four options in the %s world finds c = %d", (mode, name, chance) => {
  const scenario = scenarioWith({ world: name, items: 200, responsesPerItem: 120, seed: 31 }, { mode });
  const world = Object.assign(new World(scenario), { options: () => 4 });
  const engine = new ItemwiseEngine(scenario, world);
  const { rmse, coverage } = runLoop(scenario, world, engine).curves[0].at(-1)!;
  expectNear(engine.tutor.bank.table.guessing(0), chance, 0.06);
  expect(rmse).toBeLessThan(0.4);
  // All intervals share one error of the scale, so one seed's cover swings by 0.1.
  expect(coverage).toBeGreaterThan(0.75);
});

test("easy and flat items count as measured once their success rate is", () => {
  const { bank, teach, draw } = simulatedClass({ items: 20 });
  teach(450, 20, (item, ability) => (item < 2 ? { score: draw([1.45 + 0.05 * ability, 6 + ability][item]) } : {}));
  for (const item of [0, 1]) {
    expect(bank.table.difficultySd(item)).toBeGreaterThan(0.3);
    expect([isNew(bank.table, item), bank.model.describe(item).measured]).toEqual([false, true]);
  }
});

test("two marks for two independent parts measure learners as the parts themselves would", () => {
  const spreads = [1, 2].map((parts) => {
    const { bank, teach, draw, abilities, difficulties } = simulatedClass({ items: 24 / parts });
    if (parts === 1) difficulties.copyWithin(12, 0, 12);
    const score = (item: number, ability: number) =>
      mean(Array.from({ length: parts }, () => draw(ability - difficulties[item])));
    teach(400, 24, (item, ability) => ({ score: score(item, ability) }));
    const beliefs = abilities.map((_, learner) => overallAbility(bank.learner(learner), bank.values));
    expectNear(
      sd(beliefs.map(({ mean }, learner) => mean - abilities[learner])) / mean(beliefs.map(({ sd }) => sd)),
      1,
      0.12,
    );
    return mean(beliefs.map(({ sd }) => sd));
  });
  expectNear(spreads[1] / spreads[0], 1, 0.08);
});

test("every discrimination follows the batch fit, though abler learners came later", () => {
  const { bank, random, normal, ids, difficulties } = simulatedClass({ items: 14, mode: "assessment" });
  const slopes = ids.map(() => Math.exp(0.5 * normal()));
  const abilities = Array.from({ length: 3000 }, (_, learner) => normal() + (learner < 2000 ? -0.3 : 0.6));
  const rows = abilities.flatMap((ability, learner) =>
    ids.map((item) => ({
      learner,
      item,
      score: Number(random() < logistic(slopes[item] * (ability - difficulties[item]))),
    })),
  );
  for (const { learner, ...response } of rows) bank.respond(learner, response);
  bank.flush();
  const column = (field: "learner" | "item" | "score") => Int32Array.from(rows, (row) => row[field]);
  const batch = fit({
    learner: column("learner"),
    item: column("item"),
    score: Float32Array.from(column("score")),
    learners: 3000,
    items: 14,
  });
  for (const item of ids) expectNear(bank.table.discrimination(item) / batch.item(item).discrimination.mean, 1, 0.1);
});

describe("the scale", () => {
  function measured() {
    const it = simulatedClass({ items: 30 });
    it.teach(400, 20);
    const before = it.estimates().map(({ mean }) => mean);
    const moved = (from = 0) => mean(it.ids.slice(from).map((item) => it.estimates()[item].mean - before[item]));
    return { ...it, before, moved };
  }

  test("one borrowed estimate that the class contradicts moves that item, and not the bank", () => {
    const { bank, teach, ids, difficulties, estimates, flags, moved } = measured();
    bank.specify(30, { parameters: { b: -0.5 }, prior: { mean: -0.5, sd: 0.1 } });
    difficulties.push(1.5);
    ids.push(30);
    teach(200, 31);
    ids.pop();
    expectNear(bank.model.describe(30).difficulty.mean, 1.5, 0.4);
    expect(flags(30)).toEqual(["far_from_prediction"]);
    expectNear(moved(), 0, 0.1);
    expect(estimates()).toHaveLength(30);
  });

  test("an anchor that disagrees with the rest is flagged and left out", () => {
    const { bank, ids, before, flags, moved } = measured();
    for (const item of ids.slice(0, 5)) bank.specify(item, { parameters: { b: before[item] + (item === 0 ? -2 : 1) } });
    bank.flush();
    expectNear(moved(5), 1, 0.1);
    expect(ids.filter((item) => flags(item).length > 0)).toEqual([0]);
  });

  test("a held scale takes hold on one small class", () => {
    const { bank, teach, draw, difficulties, estimates } = simulatedClass({ items: 10, mode: "assessment" });
    bank.hold = true;
    teach(30, 10);
    const level = () => mean(estimates().map(({ mean }) => mean));
    const before = level();
    for (let year = 0; year < 5; year++)
      teach(30, 10, (item, ability) => ({ score: draw(ability + 1 - difficulties[item]) }));
    expectNear(level(), before, 0.2);
  });

  test.each([
    [true, 0],
    [false, -0.4],
  ])("held is %s, so a cohort 0.8 abler moves the items by %d", (hold, shift) => {
    const { bank, teach, draw, difficulties, estimates, ids } = simulatedClass({ items: 30, mode: "assessment" });
    bank.hold = hold;
    teach(400, 20);
    const [before, start] = [estimates(), describeValues(bank.values).learner_mean];
    teach(400, 20, (item, ability) => ({ score: draw(ability + 0.8 - difficulties[item]) }));
    expectNear(mean(ids.map((item) => estimates()[item].mean - before[item].mean)), shift, hold ? 0.05 : 0.1);
    expectNear(describeValues(bank.values).learner_mean - start, 0.4 + shift, 0.12);
  });
});
