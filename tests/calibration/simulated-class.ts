import { randomLcg, randomNormal } from "d3-random";
import { expect } from "vitest";
import { logistic } from "../../src/maths/logistic.ts";
import { shuffled } from "../../src/maths/random.ts";
import { LocalBank } from "../../src/simulation/local-bank.ts";

/** A seeded bank of Rasch items with known difficulties, and a way to let new learners answer some at random. */
export function simulatedClass({
  items = 40,
  mean = 0,
  spread = 1,
  mode = "practice",
  lag = 20,
  seed = 0.1,
}: any = {}) {
  const random = randomLcg(seed);
  const normal = randomNormal.source(random)();
  const bank = new LocalBank(mode, lag);
  const difficulties = Array.from({ length: items }, () => mean + spread * normal());
  const ids = difficulties.map((_, item) => item);
  for (const item of ids) bank.specify(item);
  const abilities: number[] = [];
  const draw = (logit: number) => Number(random() < logistic(logit));

  /** `answer` may replace any part of a response, given its item, its learner's ability and its place in their turn. */
  function teach(
    learners: number,
    length: number,
    answer = (_item: number, _ability: number, _turn: number): any => ({}),
  ) {
    for (let left = learners; left > 0; left--) {
      const learner = abilities.push(normal()) - 1;
      const ability = abilities[learner];
      for (const [turn, item] of shuffled(ids, random).slice(0, length).entries())
        bank.respond(learner, { item, score: draw(ability - difficulties[item]), ...answer(item, ability, turn) });
    }
    bank.flush();
  }

  const estimates = () => ids.map((item) => bank.model.describe(item).difficulty);
  const error = () =>
    Math.sqrt(estimates().reduce((sum, { mean }, item) => sum + (mean - difficulties[item]) ** 2, 0) / items);
  const flags = (item: number) => bank.model.describe(item).flags.map(({ kind }) => kind);
  return { bank, random, normal, draw, ids, difficulties, abilities, teach, estimates, error, flags };
}

export function expectNear(value: number, target: number, within: number) {
  expect(value).toBeGreaterThan(target - within);
  expect(value).toBeLessThan(target + within);
}
