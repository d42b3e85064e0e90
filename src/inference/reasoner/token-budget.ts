import { ReasonerError } from "./errors.ts";

/** A limit on tokens that holds under concurrency: a request starts only once the most that it can cost is set aside. */
export class TokenBudget {
  spent = 0;
  private reserved = 0;
  private waiting: (() => void)[] = [];

  constructor(readonly limit = Infinity) {}

  /** Waits for room, and gives the function that settles the real cost. */
  async reserve(most: number): Promise<(cost: number) => void> {
    while (this.spent + this.reserved + most > this.limit) {
      if (this.reserved === 0) {
        const left = Math.max(this.limit - this.spent, 0);
        throw new ReasonerError("budget", `The token budget has ${left} tokens left, and a trace may take ${most}`);
      }
      await new Promise<void>((resolve) => this.waiting.push(resolve));
    }
    this.reserved += most;
    return (cost) => {
      this.reserved -= most;
      this.spent += cost;
      for (const wake of this.waiting.splice(0)) wake();
    };
  }
}
