import { describe, expect, test } from "vitest";
import {
  abilityOn,
  expectedTimeMs,
  learnerTopics,
  newLearner,
  overallAbility,
  packLearner,
  topicAbility,
  unpackLearner,
} from "../../src/calibration/learner.ts";
import { mean } from "../../src/maths/statistics.ts";
import { modulatedMarks, scoreOf } from "../../src/records/outcome.ts";
import { LocalBank } from "../../src/simulation/local-bank.ts";
import { expectNear, simulatedClass } from "../calibration/simulated-class.ts";

function bankOf(items: number, spec = {}) {
  const bank = new LocalBank("practice");
  for (let item = 0; item < items; item++) bank.specify(item, spec);
  return bank;
}
const abilityOf = (bank: LocalBank, learner: number) => overallAbility(bank.learner(learner), bank.values);

describe("learners", () => {
  test("one right answer to a known item gives the exact posterior, to two places", () => {
    // N(0, 1) × σ(θ), by quadrature, has mean 0.413 and sd 0.911.
    const bank = new LocalBank("assessment");
    bank.specify(0, { parameters: { b: 0 } });
    bank.respond(0, { item: 0, score: 1 });
    expectNear(abilityOf(bank, 0).mean, 0.413, 0.02);
    expectNear(abilityOf(bank, 0).sd, 0.911, 0.02);
  });

  test.each([0, 1])("a score of %d throughout gives finite estimates with wide sds", (score) => {
    const bank = bankOf(20);
    for (let item = 0; item < 20; item++) bank.respond(0, { item, score });
    const direction = 2 * score - 1;
    expectNear(direction * abilityOf(bank, 0).mean, 2.5, 1.5);
    expect(abilityOf(bank, 0).sd).toBeGreaterThan(0.5);
    expectNear(direction * bank.model.describe(0).difficulty.mean, -1, 0.9);
    expect(bank.model.describe(0).difficulty.sd).toBeGreaterThan(0.9);
  });

  test("the 10,000th response leaves a learner as small as the first did, and well measured", () => {
    const { bank, draw, ids, difficulties } = simulatedClass();
    for (const item of ids) bank.specify(item, { parameters: { b: difficulties[item] } });
    const respond = (item: number) => bank.respond(0, { item, score: draw(0.7 - difficulties[item]) });
    respond(0);
    const size = packLearner(bank.learner(0)).length;
    for (let turn = 1; turn < 10_000; turn++) respond(turn % ids.length);
    expect(packLearner(bank.learner(0))).toHaveLength(size);
    expectNear(abilityOf(bank, 0).mean, 0.7, 0.3);
  });

  test("partial credit moves a learner in proportion", () => {
    const [none, part, half, full] = [0, 0.25, 0.5, 1].map((score) => {
      const bank = bankOf(1);
      bank.respond(0, { item: 0, score });
      return abilityOf(bank, 0).mean;
    });
    expect([none, part, half]).toEqual([expect.closeTo(-full), expect.closeTo(-full / 2), expect.closeTo(0)]);
    expect(full).toBeGreaterThan(0.2);
  });

  test("a right answer that could be a guess shows less", () => {
    const [open, guessable] = [0, 0.25].map((c) => {
      const bank = bankOf(1, { parameters: { b: 2, c } });
      bank.respond(0, { item: 0, score: 1 });
      return abilityOf(bank, 0).mean;
    });
    expect(guessable).toBeLessThan(open / 2);
  });

  test("topics are told apart, and survive packing", () => {
    const bank = bankOf(0);
    for (let item = 0; item < 24; item++) bank.specify(item, { parameters: { b: 0 }, topics: [item % 2 ? 3 : 7] });
    for (let item = 0; item < 24; item++) bank.respond(0, { item, score: item % 2 });
    const learner = unpackLearner(packLearner(bank.learner(0)), bank.values);
    const [strong, weak, unmet] = [3, 7, 5].map((topic) => topicAbility(learner, topic, bank.values));
    expect(learnerTopics(learner)).toEqual([3, 7]);
    expect(strong.mean - weak.mean).toBeGreaterThan(1);
    expect(unmet.sd).toBeGreaterThan(strong.sd);
  });

  test("an imported ability is the starting point", () => {
    const { bank, teach } = simulatedClass({ mean: 1 });
    teach(100, 20);
    const { mean: start, sd } = overallAbility(newLearner(bank.values, { mean: 1.5, sd: 0.4 }), bank.values);
    expect([start, sd]).toEqual([expect.closeTo(1.5), expect.closeTo(0.4)]);
  });

  test("where repeats help, an item just seen is easier than one seen long ago, and neither loses difficulty", () => {
    const { bank, draw, normal, random, difficulties, error } = simulatedClass({ items: 20 });
    for (let learner = 0; learner < 300; learner++) {
      const ability = normal();
      const seenAt = new Map();
      for (let turn = 0, at = 1e12; turn < 60; turn++, at += turn % 20 === 0 ? 86_400_000 : 15_000) {
        const item = Math.floor(random() * 20);
        const boost = seenAt.has(item) ? 3 / (1 + (at - seenAt.get(item)) / 10_000) ** 0.25 : 0;
        bank.respond(learner, { item, score: draw(ability + boost - difficulties[item]), at });
        seenAt.set(item, at);
      }
    }
    bank.respond(300, { item: 0, score: 1, at: 1e12 });
    const on = (item: number, at: number) =>
      abilityOn(bank.learner(300), bank.memory(300, item), item, bank.table, bank.values, at).mean;
    expectNear(on(0, 1e12 + 15_000) - on(1, 1e12 + 15_000), 2.4, 0.6);
    expectNear(on(0, 1e12 + 864e5) - on(1, 1e12 + 864e5), 0.3, 0.4);
    expect(error()).toBeLessThan(0.2);
  });
});

describe("times", () => {
  test.each([0, -5, NaN, 3 * 86_400_000])(
    "with a time of %d the outcome counts, and the item's time is unmoved",
    (timeMs) => {
      const [odd, untimed] = [timeMs, NaN].map((time) => {
        const bank = bankOf(1);
        for (let learner = 0; learner < 10; learner++) bank.respond(learner, { item: 0, score: 1, timeMs: 9000 });
        bank.respond(10, { item: 0, score: 0, timeMs: time });
        return { ability: abilityOf(bank, 10), ...bank.model.describe(0) };
      });
      expect(odd.ability.mean).toBeLessThan(-0.3);
      expect([odd.ability, odd.difficulty, odd.timeMs]).toEqual([untimed.ability, untimed.difficulty, untimed.timeMs]);
    },
  );

  test.each([12_000, NaN])("clicking through at 300 ms makes no item harder, where others take %d ms", (timeMs) => {
    const { bank, teach, estimates } = simulatedClass({ items: 20 });
    teach(100, 20, () => ({ timeMs }));
    const before = estimates();
    teach(40, 20, () => ({ score: 0, timeMs: 300 }));
    estimates().forEach((after, item) => expectNear(after.mean, before[item].mean, 0.08));
    expect(bank.model.describe(0).responses).toBe(140);
  });

  test("a bank in which everyone is quick is still calibrated", () => {
    const { teach, error } = simulatedClass({ items: 20 });
    teach(400, 20, () => ({ timeMs: 400 }));
    expect(error()).toBeLessThan(0.25);
  });

  test("where hard items take longer, times sharpen new items", () => {
    const [timed, untimed] = [true, false].map((withTimes) => {
      const { teach, normal, difficulties, error } = simulatedClass({ items: 400 });
      teach(200, 20, (item) => {
        const timeMs = 20_000 * Math.exp(0.5 * difficulties[item] + 0.4 * normal());
        return withTimes ? { timeMs } : {};
      });
      return error();
    });
    expect(timed).toBeLessThan(0.8 * untimed);
  });

  test("a quick learner is expected to be quick, once the bank has seen times", () => {
    const { bank, teach, ids } = simulatedClass();
    const expected = (learner: number) => expectedTimeMs(bank.learner(learner), 0, bank.table, bank.values);
    expect(expected(0)).toBeUndefined();
    teach(100, 20, () => ({ timeMs: 20_000 }));
    for (const item of ids.slice(1)) bank.respond(100, { item, score: 1, timeMs: 8000 });
    expectNear(expected(100)!, 8000, 1500);
    expectNear(expected(101)!, 20_000, 2000);
  });
});

describe("items", () => {
  test.each([1, 1000])("anchors stay put and the rest land on their scale, with a table %d responses stale", (lag) => {
    const { bank, teach, ids, difficulties, estimates } = simulatedClass({ items: 50, lag });
    for (const item of ids.slice(0, 10)) bank.specify(item, { parameters: { b: difficulties[item] + 1.5 } });
    teach(600, 25);
    expect(estimates()[3]).toEqual({ mean: difficulties[3] + 1.5, sd: 0 });
    expectNear(mean(ids.slice(10).map((item) => estimates()[item].mean - difficulties[item])), 1.5, 0.12);
    expectNear(abilityOf(bank, 600).mean, 1.5, 0.15);
  });

  test("anchors added to a live bank move it onto their scale", () => {
    const { bank, teach, ids, difficulties, estimates } = simulatedClass({ items: 50 });
    teach(500, 25);
    for (const item of ids.slice(0, 10)) bank.specify(item, { parameters: { b: difficulties[item] - 2 } });
    bank.flush();
    expectNear(mean(ids.slice(10).map((item) => estimates()[item].mean - difficulties[item])), -2, 0.15);
  });

  test("a prior that arrives late gives what it would have given from the start", () => {
    const prior = { mean: 0, sd: 0.5 };
    const [early, late] = [true, false].map((atOnce) => {
      const { bank, teach } = simulatedClass();
      if (atOnce) bank.specify(0, { prior });
      teach(60, 20);
      bank.specify(0, { prior });
      return bank.model.describe(0);
    });
    expectNear(late.difficulty.mean, early.difficulty.mean, 0.08);
    expectNear(late.evidence!.mean, early.evidence!.mean, 0.12);
    expectNear(late.difficulty.mean / late.evidence!.mean, 0.25 / (0.25 + late.evidence!.sd ** 2), 0.15);
  });

  test("APME's statistics under negative marking match a hand calculation", () => {
    // +4, −1 and an omission are modulated to 5, 0 and 1, so η is 0.5, 0 and 0.25 marks a second.
    const bank = bankOf(1);
    const outcomes = [{ marks: 4 }, { marks: -1 }, { omitted: true }].map((given) => ({
      ...given,
      max_marks: 4,
      min_marks: -1,
    }));
    outcomes.forEach((outcome, learner) => {
      const score = scoreOf(outcome)!;
      bank.respond(learner, {
        item: 0,
        score,
        marks: modulatedMarks(outcome, score),
        timeMs: [10_000, 7000, 4000][learner],
      });
    });
    bank.respond(3, { item: 0, score: 1 });
    expect(bank.model.describe(0).apme).toEqual({ mean: 0.25, sd: 0.25, psi: 1 });
  });

  test("90% intervals cover about 90% of items and learners", () => {
    const { bank, teach, difficulties, abilities, estimates } = simulatedClass({ items: 400 });
    teach(800, 25);
    const cover = (beliefs: any[], truths: number[]) =>
      mean(beliefs.map((belief, at) => Number(Math.abs(belief.mean - truths[at]) < 1.645 * belief.sd)));
    expectNear(cover(estimates(), difficulties), 0.9, 0.04);
    expectNear(
      cover(
        abilities.map((_, learner) => abilityOf(bank, learner)),
        abilities,
      ),
      0.9,
      0.04,
    );
  });
});
