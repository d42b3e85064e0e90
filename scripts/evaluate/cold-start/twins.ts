import { setTimeout as sleep } from "node:timers/promises";
import type { BankClient, Item, Itemwise } from "../../../src/client/index.ts";
import { allScored, atRest } from "../../bench/support/served.ts";
import { unlabelled, viewsOf, wordless, type Classroom } from "./classroom.ts";

/** A bank, and a twin without text that gets the same responses and so shows what having no predictor gives. */
export class Twins {
  readonly banks: BankClient[];

  constructor(
    client: Itemwise,
    name: string,
    private readonly room: Classroom,
  ) {
    this.banks = [client.bank(name), client.bank(`${name}, wordless`)];
  }

  async submit(items: Item[]): Promise<void> {
    for (const [at, bank] of this.banks.entries()) {
      await bank.configure({ mode: "assessment" });
      await bank.submit(items.map(at === 0 ? unlabelled : wordless));
    }
    await allScored(this.banks[0]);
  }

  /** Submits items, has each answered 50 times, and lets the bank train on them. */
  async teach(items: Item[]): Promise<void> {
    await this.submit(items);
    await this.answer(items, 50);
    console.error((await atRest(this.banks[0])).training?.detail);
  }

  /** For each bank, the error of these items' estimates at each count of responses. */
  async follow(items: Item[], checkpoints: number[]): Promise<number[][]> {
    const errors: number[][] = [[], []];
    for (const [step, responses] of checkpoints.entries()) {
      await this.answer(items, responses - (checkpoints[step - 1] ?? 0));
      if (responses === 10) await atRest(this.banks[0]);
      for (const [at, bank] of this.banks.entries()) errors[at].push(this.room.rmse(await viewsOf(bank, items)));
    }
    return errors;
  }

  private async answer(items: Item[], times: number): Promise<void> {
    const responses = this.room.answer(items, times);
    for (const bank of this.banks) {
      await bank.respond(responses);
      while ((await bank.status()).pending > 0) await sleep(50);
    }
  }
}
