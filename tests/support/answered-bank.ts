import { randomLcg, randomNormal } from "d3-random";
import { vi } from "vitest";
import { logistic } from "../../src/maths/logistic.ts";
import type { Item, LearnerResponse } from "../../src/client/index.ts";
import type { Server } from "./server.ts";

const OPTIONS = ["A", "B", "C"].map((key) => ({ key, text: `Option ${key}` }));

/** From −2 to 2. */
const trueDifficulty = (index: number, items: number) => (4 * index) / (items - 1) - 2;

/**
 * An assessment bank whose learners have each answered every item. A is always right, but `q5` is keyed B. Right answers
 * take 10 s and wrong ones 40 s.
 */
export async function answeredBank(
  server: Server,
  { items = 20, learners = 150, fields = (_index: number): Partial<Item> => ({}) } = {},
) {
  const content = Array.from({ length: items }, (_, index) => ({
    id: `q${index}`,
    options: OPTIONS,
    answer: index === 5 ? "B" : "A",
    topics: [index < items / 2 ? "basics" : "advanced"],
    ...fields(index),
  }));
  const bank = await server.bank({ mode: "assessment" }, content);
  const random = randomLcg(7);
  const normal = randomNormal.source(random)();
  const responses: LearnerResponse[] = [];
  for (let learner = 0; learner < learners; learner++) {
    const ability = normal();
    for (let step = 0; step < items; step++) {
      const index = (learner + 7 * step) % items;
      const right = random() < logistic(1.3 * (ability - trueDifficulty(index, items)));
      const answer = right ? "A" : random() < 0.5 ? "B" : "C";
      responses.push({
        id: "1",
        learner: `u${learner}`,
        item: content[index].id,
        answer,
        time_ms: right ? 10_000 : 40_000,
      });
    }
  }
  await bank.respond(responses);
  await vi.waitUntil(async () => (await bank.status()).pending === 0, { timeout: 60_000 });
  return { bank, responses };
}
