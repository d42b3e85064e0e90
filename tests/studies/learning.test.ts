import { randomLcg, randomNormal } from "d3-random";
import { expect, test } from "vitest";
import { aidOf, overallAbility, topicAbility } from "../../src/calibration/learner.ts";
import { logistic } from "../../src/maths/logistic.ts";
import { mean } from "../../src/maths/statistics.ts";
import { LocalBank } from "../../src/simulation/local-bank.ts";

const DAY = 86_400_000;

function bankOf(items: number, spec: (item: number) => object) {
  const bank = new LocalBank("practice", 1000);
  for (let item = 0; item < items; item++) bank.specify(item, spec(item));
  const random = randomLcg(0.41);
  return { bank, random, normal: randomNormal.source(random)() };
}

test.each([0, 1.2])("a bank learns that a month away costs %f logits", (loss) => {
  const { bank, random, normal } = bankOf(40, () => ({ topics: [0], parameters: { b: 0 } }));
  for (let learner = 0; learner < 600; learner++) {
    const [ability, away] = [normal(), learner % 2];
    for (let n = 0; n < 30; n++) {
      // Whoever was away makes good what they lost over their next few answers.
      const lost = n >= 20 ? away * loss * 0.7 ** (n - 20) : 0;
      const at = DAY + n * 20_000 + (n >= 20 ? away * 30 * DAY : 0);
      bank.respond(learner, { item: (7 * learner + n) % 40, score: Number(random() < logistic(ability - lost)), at });
    }
  }
  bank.flush();
  const stayer = bank.learner(0);
  const after = (days: number) => topicAbility(stayer, 0, bank.values, stayer.proficiency.clock + days * 86_400).mean;
  expect(Math.abs(after(0) - after(30) - loss)).toBeLessThan(0.3);
});

test.each([
  ["gives the answer away", 0, 0.15],
  ["is opened by chance, and changes nothing", 0.8, 1],
])("a bank learns the worth of a hint that %s", (_, least, most) => {
  const { bank, random, normal } = bankOf(20, (item) => ({ parameters: { b: item / 10 - 1 } }));
  for (let learner = 0; learner < 400; learner++) {
    const ability = normal();
    for (let item = 0; item < 20; item++) {
      const knows = random() < logistic(ability - item / 10 + 1);
      const hinted = random() < 0.2 && (least > 0 || !knows);
      bank.respond(learner, {
        item,
        score: Number(knows || (hinted && least === 0)),
        aid: aidOf({ hints: Number(hinted) }),
      });
    }
  }
  bank.flush();
  expect(bank.values.effects.hintCredit).toBeGreaterThanOrEqual(least);
  expect(bank.values.effects.hintCredit).toBeLessThanOrEqual(most);
});

test("learners who lean on hints do not vouch for their own hints", () => {
  const { bank, random, normal } = bankOf(20, () => ({}));
  for (let learner = 0; learner < 100; learner++) {
    const ability = normal();
    for (let item = 0; item < 20; item++) {
      const knows = random() < logistic(ability - item / 10 + 1);
      // A third of the class take a hint, which gives the answer away, wherever the others would miss.
      const hinted = !knows && learner % 3 === 0;
      bank.respond(learner, { item, score: Number(knows || hinted), aid: aidOf({ hints: Number(hinted) }) });
    }
  }
  bank.flush();
  expect(bank.values.effects.hintCredit).toBeLessThan(0.15);
});

test("right answers say less after more help, and a template's variants each count as a new question", () => {
  const { bank } = bankOf(10, () => ({ parameters: { b: 0 } }));
  bank.values.effects.hintCredit = 0.5;
  const abilityAfter = (learner: number, fields: object, items: number) => {
    for (let n = 0; n < 10; n++) bank.respond(learner, { item: n % items, score: 1, aid: aidOf(fields) });
    return overallAbility(bank.learner(learner), bank.values).mean;
  };
  const [alone, hinted, led] = [0, 1, 3].map((hints) => abilityAfter(hints, { hints }, 10));
  expect(hinted).toBeLessThan(alone - 0.5);
  expect(led).toBeLessThan(hinted - 0.3);
  expect(abilityAfter(4, { attempt: 2 }, 10)).toBe(hinted);
  expect(abilityAfter(5, { variant: "v" }, 1)).toBe(alone);
  expect(abilityAfter(6, {}, 1)).toBeLessThan(alone - 0.5);
});

test("variants that nobody has answered start near their family, with intervals that hold", () => {
  const { bank, random, normal } = bankOf(200, (item) => ({ family: item % 40 }));
  const families = Array.from({ length: 40 }, () => normal());
  const truth = Array.from({ length: 200 }, (_, item) => families[item % 40] + 0.4 * normal());
  for (let learner = 0; learner < 400; learner++) {
    const ability = normal();
    for (let n = 0; n < 20; n++) {
      const item = Math.floor(160 * random());
      bank.respond(learner, { item, score: Number(random() < logistic(ability - truth[item])) });
    }
  }
  bank.flush();
  const errors = truth
    .slice(160)
    .map((b, at) => [bank.table.difficulty(160 + at) - b, bank.table.difficultySd(160 + at)]);
  expect(Math.sqrt(mean(errors.map(([error]) => error ** 2)))).toBeLessThan(0.6);
  expect(mean(errors.map(([, sd]) => sd))).toBeLessThan(0.65);
  expect(mean(errors.map(([error, sd]) => Number(Math.abs(error) < 1.645 * sd)))).toBeGreaterThanOrEqual(0.8);
});
