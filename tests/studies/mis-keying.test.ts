import { randomLcg, randomNormal } from "d3-random";
import { expect, test } from "vitest";
import { flagRates, runMisKeyedBank } from "../../scripts/evaluate/mis-keyed-bank.ts";
import { logistic } from "../../src/maths/logistic.ts";
import { withDefaults } from "../../src/records/default-settings.ts";
import { LocalTutor } from "../../src/simulation/local-tutor.ts";

test.each([true, false])(
  "nine in ten mis-keyed items are flagged by 100 responses, and under one in fifty sound ones (answers: %s)",
  (answers) => {
    const random = randomLcg(0.2);
    const rates = flagRates([1, 2, 3, 4].flatMap(() => runMisKeyedBank({ adaptive: false, answers }, random)));
    expect(rates.caught).toBeGreaterThanOrEqual(0.9);
    expect(rates.falseAlarms).toBeLessThan(0.02);
    if (answers) expect(rates.named).toBeGreaterThanOrEqual(0.85);
  },
);

/** The items that are flagged once a class like the demo's has given 2,500 answers. Item 25 is keyed wrongly. */
function flaggedAfter(seed: number) {
  const random = randomLcg(seed);
  const normal = randomNormal.source(random)();
  const tutor = new LocalTutor(withDefaults({}), random, 20);
  const items = Array.from({ length: 60 }, (_, item) => item);
  for (const item of items)
    tutor.specify(item, { options: 4, keyOption: Number(item === 25), topics: [Math.floor(item / 10)] });
  for (let learner = 0; learner < 125; learner++) {
    const ability = normal();
    for (let turn = 0; turn < 20; turn++) {
      const { item } = tutor.next(learner).items[0];
      const knows = random() < logistic(1.2 * (ability + 2.4 - (item % 10) / 2));
      const option = knows ? 0 : Math.floor(4 * random());
      tutor.respond(learner, { item, option, score: Number(option === Number(item === 25)) });
    }
  }
  tutor.bank.flush();
  return items.filter((item) => tutor.bank.model.describe(item).flags.length > 0);
}

test("in a small adaptive class that guesses, only the mis-keyed item is ever flagged", () => {
  const runs = [1, 3, 5, 7].map((seed) => flaggedAfter(seed / 8));
  expect(runs.flat().filter((item) => item !== 25)).toEqual([]);
  expect(runs.flat().length).toBeGreaterThanOrEqual(4);
});
