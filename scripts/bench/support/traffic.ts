import { randomLcg, randomNormal } from "d3-random";
import { logistic } from "../../../src/maths/logistic.ts";
import type { BankClient, LearnerResponse, NextReply } from "../../../src/client/index.ts";
import type { Post } from "./load.ts";

/** Seeded learners answering seeded items. */
export class Traffic {
  private readonly random = randomLcg(7);
  private readonly difficulties: number[];
  private readonly abilities: number[];
  private readonly served = new Map<number, string>();
  private events = 0;

  constructor(items: number, learners: number) {
    const normal = randomNormal.source(this.random)();
    this.difficulties = Array.from({ length: items }, () => 1.2 * normal());
    this.abilities = Array.from({ length: learners }, normal);
  }

  /** Submits the items, in fifty topics and each with a rough earlier calibration. */
  async stock(bank: BankClient): Promise<void> {
    await bank.submit(
      this.difficulties.map((b, n) => ({ id: `item-${n}`, topics: [`topic-${n % 50}`], parameters: { b, sd: 0.5 } })),
    );
  }

  response(learner = this.pick(this.abilities), item = `item-${this.pick(this.difficulties)}`): LearnerResponse {
    const chance = logistic(this.abilities[learner] - this.difficulties[Number(item.slice("item-".length))]);
    return {
      id: `event-${this.events++}`,
      learner: `learner-${learner}`,
      item,
      score: Number(this.random() < chance),
      time_ms: Math.round(5000 + 20_000 * this.random()),
    };
  }

  /** Responses of mixed learners, as JSON. */
  batch(size: number): string {
    return JSON.stringify(Array.from({ length: size }, () => this.response()));
  }

  /** A log in which each learner answers ten items in a row, drawn from the whole bank. */
  async *csv(responses: number): AsyncGenerator<string> {
    yield "learner,item,score,time_ms\n";
    for (let start = 0; start < responses; start += 1000) {
      const rows = Array.from({ length: 1000 }, (_, row) => this.response(Math.floor((start + row) / 10)));
      yield rows.map(({ learner, item, score, time_ms }) => `${learner},${item},${score},${time_ms}\n`).join("");
    }
  }

  /** A learner answers the item they were last served, and asks for the next. */
  async answerAndNext(post: Post, bank: string): Promise<void> {
    const learner = this.pick(this.abilities);
    const response = this.response(learner, this.served.get(learner));
    const reply = await post(`/v1/banks/${bank}/next`, JSON.stringify({ learner: response.learner, response }));
    this.served.set(learner, (JSON.parse(reply) as NextReply).items[0].id);
  }

  private pick(list: unknown[]): number {
    return Math.floor(this.random() * list.length);
  }
}
