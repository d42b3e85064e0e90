import { backOff, singleFlight } from "../../pacing.ts";
import { isProblem } from "../../api/problem.ts";

const FIRST_WAIT_MS = 500;

/** Work that runs in the background, one run at a time, and is left alone for ever longer while it fails. */
export class BackgroundTask {
  /** Why the latest run failed. */
  fault: string | undefined;
  /** No run starts before this time. */
  resumesAt = 0;
  private failures = 0;
  private starts = 0;
  private readonly run = singleFlight(async () => {
    if (Date.now() < this.resumesAt) return;
    try {
      await this.work();
      this.failures = 0;
      this.fault = undefined;
    } catch (error) {
      if (!isProblem(error)) console.error(error);
      this.fault = isProblem(error) ? error.message : "Scoring failed unexpectedly. The cause is in the server's log.";
      this.resumesAt = Date.now() + backOff(this.failures++, FIRST_WAIT_MS, this.longestWaitMs);
    }
  });

  constructor(
    private readonly work: () => Promise<void>,
    private readonly longestWaitMs: number,
  ) {}

  get running(): boolean {
    return this.starts > 0;
  }

  /** During a run, this asks for another after it. */
  start(): void {
    if (Date.now() < this.resumesAt) return;
    this.starts++;
    void this.run().finally(() => this.starts--);
  }
}
