import { backOff } from "../../pacing.ts";
import { isProblem } from "../../api/problem.ts";

const FIRST_WAIT_MS = 500;

/** Work that runs in the background, one run at a time, and is left alone for ever longer while it fails. */
export class BackgroundTask {
  running = false;
  /** Why the latest run failed. */
  fault: string | undefined;
  /** No run starts before this time. */
  resumesAt = 0;
  private failures = 0;
  private again = false;

  constructor(
    private readonly work: () => Promise<void>,
    private readonly longestWaitMs: number,
  ) {}

  /** During a run, this asks for another after it. */
  start(): void {
    this.again = true;
    if (!this.running && Date.now() >= this.resumesAt) void this.run();
  }

  private async run(): Promise<void> {
    this.running = true;
    try {
      while (this.again) {
        this.again = false;
        await this.work();
        this.failures = 0;
        this.fault = undefined;
      }
    } catch (error) {
      if (!isProblem(error)) console.error(error);
      this.fault = isProblem(error) ? error.message : "Scoring failed unexpectedly. The cause is in the server's log.";
      this.resumesAt = Date.now() + backOff(this.failures++, FIRST_WAIT_MS, this.longestWaitMs);
    } finally {
      this.running = false;
    }
  }
}
