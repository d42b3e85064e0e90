import { describe, expect, test } from "vitest";
import { describeValues } from "../../src/calibration/bank/describe-values.ts";
import { correlation, mean, sd } from "../../src/maths/statistics.ts";
import { expectNear, simulatedClass } from "../calibration/simulated-class.ts";

describe("a bank learns from its own data", () => {
  test.each([
    [-1, 0.6],
    [0.8, 1.8],
  ])("difficulties with mean %d and sd %d, which a new item then starts from", (centre, spread) => {
    const { bank, teach, difficulties } = simulatedClass({ items: 150, mean: centre, spread });
    teach(600, 30);
    bank.specify(150);
    const { difficulty } = bank.model.describe(150);
    expectNear(difficulty.mean, mean(difficulties), 0.15);
    expectNear(difficulty.sd / sd(difficulties), 1, 0.12);
  });

  test.each([0, 0.3, 0.7])("a practice gain of %d", (gain) => {
    const { bank, teach, draw, difficulties, error } = simulatedClass({ items: 100 });
    teach(400, 80, (item, ability, turn) => ({
      score: draw(ability + gain * Math.log1p(turn / 10) - difficulties[item]),
    }));
    expectNear(describeValues(bank.values).practice_gain, gain * Math.log(11), 0.2);
    expect(error()).toBeLessThan(0.22);
  });

  test("no gain in an assessment, whatever the learners do", () => {
    const { bank, teach, draw, difficulties } = simulatedClass({ mode: "assessment" });
    teach(200, 40, (item, ability, turn) => ({ score: draw(ability + turn / 20 - difficulties[item]) }));
    expect(describeValues(bank.values).practice_gain).toBe(0);
  });

  test.each([-0.5, 0, 0.8])("a correlation of %d between time and difficulty", (rho) => {
    const { bank, teach, normal, difficulties } = simulatedClass({ items: 200 });
    const slowness = difficulties.map((b) => 0.5 * (rho * b + Math.sqrt(1 - rho * rho) * normal()));
    teach(500, 30, (item) => ({ timeMs: 20_000 * Math.exp(slowness[item] + 0.5 * normal()) }));
    expectNear(describeValues(bank.values).time_correlation!, correlation(slowness, difficulties), 0.1);
    expectNear(bank.model.describe(0).timeMs! / (20_000 * Math.exp(slowness[0])), 1, 0.2);
  });

  test.each([0, 0.8])("that learners differ between topics with sd %d", (spread) => {
    const { bank, teach, draw, normal, ids, difficulties } = simulatedClass({ items: 60 });
    for (const item of ids) bank.specify(item, { topics: [item % 4] });
    let strengths: number[] = [];
    teach(500, 40, (item, ability, turn) => {
      if (turn === 0) strengths = [0, 1, 2, 3].map(() => spread * normal());
      return { score: draw(ability + strengths[item % 4] - difficulties[item]) };
    });
    expectNear(describeValues(bank.values).topic_sd!, spread, 0.25);
  });

  test.each([0, 0.25])("that four-option items are guessed with chance %d", (chance) => {
    const { bank, teach, draw, random, ids, difficulties } = simulatedClass({ items: 100, spread: 1.3 });
    for (const item of ids) bank.specify(item, { options: 4 });
    teach(800, 30, (item, ability) => ({ score: random() < chance ? 1 : draw(ability - difficulties[item]) }));
    expectNear(bank.model.describe(0).guessing, chance, 0.07);
  });

  test.each([0.55, 1.7])("a typical discrimination of %d, with learners kept at N(0, 1)", (slope) => {
    const { bank, teach, draw, difficulties, error } = simulatedClass({ items: 60 });
    teach(800, 30, (item, ability) => ({ score: draw(slope * (ability - difficulties[item])) }));
    expectNear(mean(difficulties.map((_, item) => bank.table.discrimination(item))) / slope, 1, 0.15);
    expect(error()).toBeLessThan(0.27);
  });

  test("that a topic is hard, so that its new items start hard", () => {
    const { bank, teach, ids, difficulties } = simulatedClass({ items: 60, spread: 0.4 });
    for (const item of ids) {
      difficulties[item] += item % 3 === 0 ? 1.5 : -0.5;
      bank.specify(item, { topics: [item % 3] });
    }
    teach(300, 30);
    bank.specify(60, { topics: [0] });
    expectNear(bank.model.describe(60).difficulty.mean, 1.5, 0.35);
    expect(bank.model.describe(60).difficulty.sd).toBeLessThan(0.65);
  });
});
