import { randomNormal } from "d3-random";
import type { BankClient } from "../../client/index.ts";
import { logistic } from "../../maths/logistic.ts";
import { COURSE } from "./sample-course.ts";

const [PUPILS, DAYS, SITTING] = [24, 42, 7];
const [DAY_MS, ANSWER_MS] = [86_400_000, 40_000];
/** Each answer adds this share of what is left to learn, in logits, and what was added halves in so many days. */
const [LEARNING, MOST_GAIN, HALF_LIFE] = [0.08, 4, 60];

const normal = randomNormal();
const course = new Map(COURSE.map((entry) => [entry.item.id, entry]));

/** A simulated pupil, who learns from practice and forgets with time. */
class Pupil {
  private readonly talent = 0.8 * normal();
  private readonly gains = new Map<string, { gain: number; at: number }>();

  constructor(readonly learner: string) {}

  /** Answers until the day's sitting is over, or the course has nothing more for now. */
  async sit(bank: BankClient, from: number): Promise<void> {
    const { learner } = this;
    let { items } = await bank.next({ learner, at: new Date(from).toISOString() });
    for (let turn = 1; turn <= SITTING && course.has(items[0]?.id); turn++) {
      const [item, at] = [items[0].id, from + turn * ANSWER_MS];
      const response = { item, answer: this.answer(item, at) };
      ({ items } = await bank.next({ learner, response, at: new Date(at).toISOString() }));
    }
  }

  private answer(id: string, at: number): string {
    const { item, topic, difficulty } = course.get(id)!;
    const last = this.gains.get(topic) ?? { gain: 0, at };
    const gain = last.gain * 0.5 ** ((at - last.at) / (HALF_LIFE * DAY_MS));
    this.gains.set(topic, { gain: gain + LEARNING * (MOST_GAIN - gain), at });
    return Math.random() < logistic(this.talent + gain - difficulty) ? item.answer! : "0";
  }
}

/** Two classes take the sample course through the API, over six weeks that end today. Some pupils stop coming. */
export async function simulateTerm(bank: BankClient, stopping: AbortSignal): Promise<void> {
  const pupils = Array.from({ length: PUPILS }, (_, seat) => new Pupil(`simulated-${seat + 1}`));
  await Promise.all(pupils.map(({ learner }, seat) => bank.setCohorts(learner, [seat % 2 ? "7B" : "7A"])));
  const start = Date.now() - DAYS * DAY_MS;
  for (let day = 0; day < DAYS && !stopping.aborted; day++) {
    const present = pupils.filter((_, seat) => (day + seat) % 4 === 0 && (seat % 3 > 0 || day < DAYS / 2));
    await Promise.all(present.map((pupil) => pupil.sit(bank, start + day * DAY_MS)));
  }
}
