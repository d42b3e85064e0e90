import { randomNormal } from "d3-random";
import { logistic } from "../../../src/maths/logistic.ts";
import { mean } from "../../../src/maths/statistics.ts";
import { shuffled } from "../../../src/maths/random.ts";
import type { BankClient, Item, ItemView, LearnerResponse } from "../../../src/client/index.ts";
import { levelSchema } from "../../../src/records/item.ts";
import { seededRandom } from "../../../src/simulation/closed-loop/world.ts";

const ANSWERS_A_LEARNER = 25;
/** Three equally common levels then have an sd of 1. */
const LEVEL_LOGITS = 1.2;

/** Simulated learners, N(0, 1), who answer by the Rasch model. An item's true difficulty is set by a label. */
export class Classroom {
  readonly truth = new Map<string, number>();
  private readonly random;
  private learners = 0;

  /** With `shuffle`, each item gets some other item's label, so that its text says nothing. */
  constructor(items: Item[], seed: number, shuffle = false) {
    this.random = seededRandom(seed, "classroom");
    const labels = items.map(({ label }) => levelSchema.options.indexOf(levelSchema.parse(label)));
    const dealt = shuffle ? shuffled(labels, this.random) : labels;
    for (const [at, { id }] of items.entries()) this.truth.set(id, LEVEL_LOGITS * (dealt[at] - 1));
  }

  /** New learners give each item `times` more responses. */
  answer(items: Item[], times: number): LearnerResponse[] {
    const normal = randomNormal.source(this.random)();
    const responses: LearnerResponse[] = [];
    for (let round = 0; round < times; round++) {
      let ability = 0;
      for (const [at, { id }] of shuffled(items, this.random).entries()) {
        if (at % ANSWERS_A_LEARNER === 0) [ability, this.learners] = [normal(), this.learners + 1];
        const score = Number(this.random() < logistic(ability - this.truth.get(id)!));
        responses.push({ id: "1", learner: `learner-${this.learners}`, item: id, score });
      }
    }
    return responses;
  }

  rmse(views: ItemView[]): number {
    return Math.sqrt(mean(views.map(({ id, difficulty }) => (difficulty.mean - this.truth.get(id)!) ** 2)));
  }
}

export const unlabelled = ({ label: _, ...item }: Item): Item => item;

/** The item as the response model sees it, with nothing for a predictor to read. */
export function wordless({ id, options, answer, topics }: Item): Item {
  return { id, answer: options && answer, topics, options: options?.map(({ key }) => ({ key, text: "" })) };
}

export async function viewsOf(bank: BankClient, items: Item[]): Promise<ItemView[]> {
  const views = new Map<string, ItemView>();
  for await (const view of bank.items()) views.set(view.id, view);
  return items.map(({ id }) => views.get(id)!);
}
