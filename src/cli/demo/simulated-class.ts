import { randomUUID } from "node:crypto";
import { randomInt, randomNormal } from "d3-random";
import { logistic } from "../../maths/logistic.ts";
import type { BankClient, NextRequest } from "../../client/index.ts";
import { SAMPLE } from "./sample-bank.ts";

const SEATS = 24;
const ANSWERS_EACH = 20;

const normal = randomNormal();
const sample = new Map(SAMPLE.map((entry) => [entry.item.id, entry]));

interface Pupil {
  learner: string;
  ability: number;
  speed: number;
  answers: number;
  item?: string;
}

function newPupil(): Pupil {
  return { learner: `simulated-${randomUUID().slice(0, 8)}`, ability: normal(), speed: 0.3 * normal(), answers: 0 };
}

/** A pupil knows the answer or else guesses, and takes longer over harder items. */
function answer({ ability, speed }: Pupil, id: string): NextRequest["response"] {
  const { item, difficulty } = sample.get(id)!;
  const knows = Math.random() < logistic(1.2 * (ability - difficulty));
  return {
    item: id,
    answer: knows ? item.answer : item.options![randomInt(item.options!.length)()].key,
    time_ms: Math.round(20_000 * Math.exp(0.3 * difficulty - speed + 0.4 * normal())),
  };
}

/** Simulated learners who practise on the sample items through the API. One who has finished makes way for another. */
export class SimulatedClass {
  /** The first pupils are at different points of their visits, so that the class does not change over all at once. */
  private readonly pupils = Array.from({ length: SEATS }, (_, seat) => ({
    ...newPupil(),
    answers: seat % ANSWERS_EACH,
  }));
  private turns = 0;

  constructor(private readonly bank: BankClient) {}

  /** The next pupil in the round answers their item and asks for another. */
  async turn(): Promise<void> {
    const seat = this.turns++ % SEATS;
    const pupil = this.pupils[seat];
    const response = pupil.item === undefined ? undefined : answer(pupil, pupil.item);
    // Items that visitors add are for visitors: the class has no difficulty to answer them by.
    const { items } = await this.bank.next({ learner: pupil.learner, response, candidates: [...sample.keys()] });
    pupil.item = items[0]?.id;
    if (response && ++pupil.answers === ANSWERS_EACH) this.pupils[seat] = newPupil();
  }
}
