import { randomLcg, randomNormal } from "d3-random";
import type { Item } from "../../src/client/index.ts";

const SUBJECTS = ["apples", "trains", "coins", "marbles", "tickets", "boxes", "pens"];
const TASKS = ["Count the", "Find the mean price of the", "Prove by induction a bound on the variance of the"];

/** Items whose wording tells their difficulty, and learners who answer them. With `silent`, it tells nothing. */
export function wordedItems(count: number, { seed = 1, silent = false } = {}) {
  const random = randomLcg(seed);
  const normal = randomNormal.source(random)();
  const pick = (length: number) => Math.floor(random() * length);
  const truth = new Map<string, number>();
  const items = Array.from({ length: count }, (_, n): Item => {
    const task = pick(3);
    truth.set(`w${n}`, 1.3 * ((silent ? pick(3) : task) - 1) + 0.4 * normal());
    return { id: `w${n}`, stem: `${TASKS[task]} ${2 + pick(90)} ${SUBJECTS[pick(7)]} and ${SUBJECTS[pick(7)]}.` };
  });
  let learners = 0;
  const answers = (chosen: Item[], times: number) =>
    Array.from({ length: times }, () => [`u${learners++}`, normal()] as const).flatMap(([learner, ability]) =>
      chosen.map(({ id }) => ({ learner, item: id, correct: random() < 1 / (1 + Math.exp(truth.get(id)! - ability)) })),
    );
  return { items, truth, answers, normal };
}
