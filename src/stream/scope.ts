import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { clamp } from "../maths/clamp.ts";
import { singleFlight } from "../pacing.ts";

/** Tasks that end together. The first to fail ends the rest and is reported; what fails after the end is expected to. */
export class Scope {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;

  constructor(private readonly report: (error: unknown) => void) {
    setMaxListeners(0, this.signal);
  }

  spawn(task: Promise<unknown>): void {
    task.catch((error: unknown) => this.fail(error));
  }

  fail(error: unknown): void {
    if (!this.signal.aborted) this.report(error);
    this.end(error);
  }

  end(reason?: unknown): void {
    this.controller.abort(reason);
  }

  onEnd(tidy: () => void): void {
    if (this.signal.aborted) tidy();
    else this.signal.addEventListener("abort", tidy);
  }

  sleep(ms: number): Promise<void> {
    return sleep(ms, undefined, { signal: this.signal });
  }

  /** The result of some work, which is given up on if the scope ends first. */
  until<Result>(work: Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const abandon = (): void => reject(this.signal.reason);
      this.onEnd(abandon);
      void work.then(resolve, reject).finally(() => this.signal.removeEventListener("abort", abandon));
    });
  }

  /**
   * Makes a function that asks for `work` to be done. Requests are merged, and each run is followed by a rest of `idle`
   * times its length, within bounds: quick when there is little to do, and a fixed share of the time when there is much.
   */
  paced(work: () => Promise<void>, rest: { idle: number; leastMs: number; mostMs: number }): () => void {
    let wanted = false;
    const run = singleFlight(async () => {
      await this.sleep(0);
      wanted = false;
      const started = performance.now();
      await work();
      await this.sleep(clamp(rest.idle * (performance.now() - started), rest.leastMs, rest.mostMs));
    });
    return () => {
      if (!wanted) this.spawn(run());
      wanted = true;
    };
  }
}
