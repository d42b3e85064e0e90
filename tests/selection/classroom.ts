import { randomLcg, randomNormal } from "d3-random";
import { withDefaults } from "../../src/records/default-settings.ts";
import type { SelectionRequest, SelectionSettings } from "../../src/selection/selection.ts";
import { LocalTutor } from "../../src/simulation/local-tutor.ts";

export interface TestItem {
  a?: number;
  b: number;
  c?: number;
  /** The bank is told nothing of this item. */
  isNew?: boolean;
  topics?: number[];
  group?: number;
  set?: string;
  step?: number;
  servable?: boolean;
  timeMs?: () => number;
}

/** `count` items with difficulties spread evenly from −3 to 3. */
export function ladder(count: number, extra: (item: number) => Partial<TestItem> = () => ({})): TestItem[] {
  return Array.from({ length: count }, (_, item) => ({ b: (6 * item) / (count - 1) - 3, ...extra(item) }));
}

export function counts(items: number[]) {
  const tally = new Map<number, number>();
  for (const item of items) tally.set(item, (tally.get(item) ?? 0) + 1);
  return tally;
}

/** A seeded bank, and learners who answer by the 3PL. */
export function classroom(items: TestItem[], settings: Partial<SelectionSettings> = {}, seed = 0.17) {
  const random = randomLcg(seed);
  const tutor = new LocalTutor(withDefaults(settings), random, 20);
  items.forEach(({ a = 1, b, c = 0, isNew, topics = [], group, set, step, servable }, item) =>
    tutor.specify(item, { parameters: isNew ? undefined : { a, b, c }, topics, group, set, step, servable }),
  );
  tutor.bank.flush();

  function answer(learner: number, item: number, ability: number) {
    const { a = 1, b, c = 0, timeMs } = items[item];
    const score = Number(random() < c + (1 - c) / (1 + Math.exp(-a * (ability - b))));
    tutor.respond(learner, { item, score, timeMs: timeMs?.() });
    return score;
  }

  /** Asks and answers until the bank is done or `most` answers are in. */
  function work(learner: number, ability: number, most = 2000, request: Partial<SelectionRequest> = {}) {
    const served = [];
    for (;;) {
      const reply = tutor.next(learner, { count: 1, ...request });
      if (reply.done) return { served, items: served.map(({ item }) => item), reason: reply.reason };
      served.push({ ...reply.items[0], score: answer(learner, reply.items[0].item, ability) });
      if (served.length === most) return { served, items: served.map(({ item }) => item), reason: undefined };
    }
  }

  return { tutor, random, normal: randomNormal.source(random)(), answer, work };
}
