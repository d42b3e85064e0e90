import { expect, test } from "vitest";
import { mean } from "../../src/maths/statistics.ts";
import { expectNear, simulatedClass } from "./simulated-class.ts";

test("an item that barely discriminates gets a sensible difficulty and a flag", () => {
  const { bank, teach, draw, ids, flags } = simulatedClass({ items: 20 });
  teach(1000, 20, (item, ability) => (item === 0 ? { score: draw(1.2 + 0.03 * ability) } : {}));
  expect(ids.filter((item) => flags(item).length > 0)).toEqual([0]);
  expect(flags(0)).toEqual(["low_discrimination"]);
  expectNear(bank.model.describe(0).difficulty.mean, -3, 2);
});

test("a leaked item is flagged, and its estimate follows it", () => {
  const { teach, ids, difficulties, estimates, flags } = simulatedClass({ items: 20 });
  difficulties[0] = 1;
  teach(600, 20);
  difficulties[0] = -1.5;
  teach(200, 20);
  expect(ids.filter((item) => flags(item).includes("drifted"))).toEqual([0]);
  expectNear(estimates()[0].mean, -1.5, 0.5);
});

test("an item that was easy for one class only gets its evidence back", () => {
  const { teach, difficulties, estimates, flags } = simulatedClass({ items: 20 });
  difficulties[0] = 1;
  teach(600, 20);
  teach(30, 20, (item) => (item === 0 ? { score: 1 } : {}));
  expect(flags(0)).toEqual(["drifted"]);
  teach(150, 20);
  expect(flags(0)).toEqual([]);
  expectNear(estimates()[0].mean, 1, 0.3);
  expect(estimates()[0].sd).toBeLessThan(0.15);
});

test("only an item that is far from its prediction is flagged for that", () => {
  const { bank, teach, difficulties, flags } = simulatedClass({ items: 20 });
  bank.specify(0, { prior: { mean: difficulties[0] + 2.5, sd: 0.6 } });
  bank.specify(1, { prior: { mean: difficulties[1] + 0.6, sd: 0.6 } });
  teach(150, 20);
  expect(bank.model.describe(0).flags).toEqual([
    { kind: "far_from_prediction", detail: expect.stringContaining("easier") },
  ]);
  expect(flags(1)).toEqual([]);
});

test("a flag's text agrees with the figures beside it", () => {
  const { bank, teach, draw, random, difficulties } = simulatedClass({ items: 20 });
  // Its right option is 1, and the weakest learners choose 2.
  bank.specify(0, { options: 4, keyOption: 0 });
  bank.specify(2, { prior: { mean: -2, sd: 0.5 } });
  difficulties[2] = 1;
  teach(400, 20, (item, ability) => {
    if (item !== 0) return {};
    const unsure = ability < -0.5 ? 2 : [0, 2, 3][Math.floor(3 * random())];
    const option = draw(1.5 * ability + 1) ? 1 : unsure;
    return { score: Number(option === 0), option };
  });
  const { flags, options } = bank.model.describe(0);
  expect(flags).toContainEqual({ kind: "mis_keyed", option: 1, detail: expect.stringContaining("are stronger") });
  expect(options[1].meanAbility).toBe(Math.max(...options.map(({ meanAbility }) => meanAbility!)));

  const far = bank.model.describe(2);
  const [, measured, predicted] = /harder .* at (\S+), not (\S+)\.$/.exec(far.flags[0].detail)!.map(Number);
  expectNear(predicted, far.prior.mean, 0.06);
  expectNear(measured, far.difficulty.mean, 0.3);
});

test("each option has its count and its choosers' mean ability", () => {
  const { bank, teach } = simulatedClass();
  bank.specify(0, { options: 3, keyOption: 0 });
  const choosers: number[][] = [[], []];
  teach(400, 40, (item, ability) => {
    if (item !== 0) return {};
    const option = ability > 0 ? 0 : 1;
    choosers[option].push(ability);
    return { score: 1 - option, option };
  });
  const { options } = bank.model.describe(0);
  expect(options.map(({ count }) => count)).toEqual([choosers[0].length, choosers[1].length, 0]);
  // Abilities are taken as they were believed at the time, which is nearer 0 than the truth.
  for (const option of [0, 1]) expectNear(options[option].meanAbility! / mean(choosers[option]), 0.75, 0.25);
  expect(options[2].meanAbility).toBeNull();
});
