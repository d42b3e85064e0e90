import type { RecalibrationView } from "../../api/banks.ts";
import { problemReply } from "../http/problem-reply.ts";
import { isProblem } from "../problem.ts";
import { Facts } from "../storage/facts.ts";
import type { LiveBank } from "./live-bank.ts";
import { refit, type RefitResult, type Steps } from "./refit.ts";

/** How long one alarm works, far inside the 30 s of CPU that it may use. */
const ALARM_MS = 2000;
/** A refit begins again this often, and this much later, when a shard is overloaded or restarting. */
const [RETRIES, RETRY_MS] = [5, 5000];

/** Runs a bank's refit from its alarm. The work is held in memory, so after a restart it begins again from the log. */
export class Recalibration {
  private readonly facts: Facts<{ recalibration: RecalibrationView }>;
  private steps: Steps<RefitResult> | undefined;
  private retried = 0;

  constructor(private readonly storage: DurableObjectStorage) {
    this.facts = new Facts(storage.sql);
  }

  get view(): RecalibrationView | null {
    return this.facts.get("recalibration") ?? null;
  }

  get running(): boolean {
    return this.view?.state === "running";
  }

  /** Starts a refit, unless one is running. */
  async start(): Promise<RecalibrationView> {
    if (!this.running) this.facts.set("recalibration", { state: "running", started_at: new Date().toISOString() });
    await this.storage.setAlarm(Date.now());
    return this.view!;
  }

  async step(bank: () => Promise<LiveBank>): Promise<void> {
    if (!this.running) return;
    try {
      this.steps ??= refit(await bank());
      for (const until = Date.now() + ALARM_MS; Date.now() < until; await scheduler.wait(0)) {
        const step = await this.steps.next();
        if (step.done) return this.finish({ state: "done", ...step.value });
      }
      await this.storage.setAlarm(Date.now());
    } catch (error) {
      if (problemReply(error as Error).status === 503 && this.retried++ < RETRIES) {
        this.steps = undefined;
        return this.storage.setAlarm(Date.now() + RETRY_MS);
      }
      const cause = isProblem(error) ? error.message : "The cause is in the server's log.";
      this.finish({ state: "failed", detail: `The estimates are as they were. ${cause}` });
    }
  }

  private finish(outcome: Omit<RecalibrationView, "started_at">): void {
    [this.steps, this.retried] = [undefined, 0];
    if (this.running)
      this.facts.set("recalibration", { ...this.view!, ...outcome, finished_at: new Date().toISOString() });
  }
}
