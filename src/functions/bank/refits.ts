import type { RecalibrationView, RefitView } from "../../api/banks.ts";
import { type Backlog, isProvisional, isRefitDue } from "../../calibration/refit/schedule.ts";
import { sum } from "../../maths/statistics.ts";
import { scaleOf } from "../../records/default-settings.ts";
import { problemReply } from "../http/problem-reply.ts";
import { isProblem, logUnlessGone } from "../../api/problem.ts";
import { Facts } from "../storage.ts";
import type { ColdStart } from "./cold-start/cold-start.ts";
import { endTurn, keepTurn, mayRefit } from "./refit-turns.ts";
import { type RefitHost, refit, type RefitResult, type Steps } from "./refit.ts";

/** How the latest refit left the log. */
export type Refitted = Omit<Backlog, "entries"> & { finishedAt?: string; heldAt?: string };

/** A bank is quiet once no response has come for this long. */
const QUIET_MS = 1000;
/** While learners are being served, a step takes few responses and is followed by a pause four times its length. */
const [BUSY_STRIDE, BUSY_PAUSE_MS, QUIET_STRIDE] = [1500, 12, 10_000];
/**
 * Cloudflare counts what an object does as part of the latest call to it, and limits how deep calls nest. So while shards
 * are calling, each step has an alarm of its own, which starts the count afresh. Otherwise an alarm takes this many.
 */
const STEPS_AN_ALARM = 100;
/** A shard reports this many responses at once only while a file is being imported. */
const BULK_RESPONSES = 200;
/** Most imports end within this time, and the refit that follows one would make any during it needless. */
const IMPORT_MS = 60_000;
/** A refit begins again this often, and this much later, when a shard is overloaded or restarting. */
const [RETRIES, RETRY_MS] = [5, 2000];
/** How often it looks again, while shards are regrading or other banks are refitting. */
const WAITING_MS = 200;
/** After a refit, a busy bank rests this many times as long as it took, before growth makes another due. */
const REST = 2;

/** Decides when a bank refits, and runs the refit from its alarm. After a restart, one that was cut short is due again. */
export class Refits {
  private readonly facts: Facts<{ refitted: Refitted; recalibration: RecalibrationView }>;
  private refitted: Refitted;
  private readonly heads: number[] = [];
  private run:
    { steps: Steps<RefitResult>; thorough: boolean; requested: boolean; edits: number; began: number } | undefined;
  private restUntil = 0;
  private edits = 0;
  private changedAt = Date.now();
  private busySince = Date.now();
  private bulk = false;
  private retried = 0;
  private failure: string | undefined;
  /** Set from when the alarm is set until the refit is over. */
  private armed = false;
  private timer: ReturnType<typeof setTimeout> | null = null;

  constructor(
    private readonly bank: RefitHost & { coldStart: ColdStart },
    private readonly storage: DurableObjectStorage,
  ) {
    this.facts = new Facts(storage.sql);
    this.refitted = this.facts.get("refitted") ?? { refitted: 0, edited: false, rough: false };
  }

  /** The latest refit that was asked for. */
  get recalibration(): RecalibrationView | null {
    return this.facts.get("recalibration") ?? null;
  }

  get view(): RefitView {
    const { refitted, finishedAt = null } = this.refitted;
    const state = this.run ? "running" : this.isDue(true) ? "due" : "idle";
    return { state, unread: Math.max(0, sum(this.heads) - refitted), finished_at: finishedAt, failure: this.failure };
  }

  /** When the scale took hold, if it is held. */
  get heldAt(): string | null {
    return this.refitted.heldAt ?? null;
  }

  /** Whether a refit is running, or will be once the bank falls quiet. */
  get pending(): boolean {
    return this.run !== undefined || this.isDue(true);
  }

  /** Has a refit run that begins after this call. */
  request(): RecalibrationView {
    if (this.run) this.run.requested = false;
    if (this.recalibration?.state !== "running")
      this.facts.set("recalibration", { state: "running", started_at: new Date().toISOString() });
    this.schedule();
    return this.recalibration!;
  }

  /** Takes note of where a shard's log ends. */
  reached(shard: number, head: number): void {
    const added = head - (this.heads[shard] ?? 0);
    while (this.heads.length <= shard) this.heads.push(0);
    if (added <= 0) return;
    this.heads[shard] = head;
    if (this.quiet) this.busySince = Date.now();
    this.changedAt = Date.now();
    this.bulk = added >= BULK_RESPONSES;
    this.schedule();
  }

  /** Call it when what stored responses mean has changed: a key, an anchor, a topic, the mode. */
  edited(): void {
    this.edits++;
    if (!this.refitted.edited) this.facts.set("refitted", (this.refitted = { ...this.refitted, edited: true }));
    this.schedule();
  }

  /** Sets the alarm if a refit is due, or waits for quiet if it would be then. */
  schedule(): void {
    this.close();
    this.bank.model.provisional = isProvisional(this.backlog);
    if (this.armed || this.bank.closed) return;
    if (this.isDue(this.quiet)) this.arm(0);
    else if (this.isDue(true))
      this.timer = setTimeout(() => this.schedule(), this.changedAt + QUIET_MS + 1 - Date.now());
  }

  async alarm(): Promise<void> {
    this.armed = true;
    try {
      if (!this.run && (await this.regrading())) return this.arm(WAITING_MS);
      const { uid, items } = this.bank;
      if (!this.run && !mayRefit(items.size, Date.now())) return this.arm(WAITING_MS);
      const run = (this.run ??= this.isDue(this.quiet) ? this.begin() : undefined);
      if (!run) return this.rest();
      for (let steps = 0; steps < STEPS_AN_ALARM; steps++) {
        keepTurn(uid, items.size, Date.now());
        const step = await run.steps.next();
        if (step.done) return this.finish(step.value);
        if (this.serving) return this.arm(BUSY_PAUSE_MS);
        await scheduler.wait(0);
      }
      this.arm(0);
    } catch (error) {
      if (!this.bank.closed) this.fail(error as Error);
    }
  }

  close(): void {
    clearTimeout(this.timer);
    this.timer = null;
  }

  private get backlog(): Backlog {
    return { ...this.refitted, entries: sum(this.heads) };
  }

  private get quiet(): boolean {
    return Date.now() - this.changedAt >= QUIET_MS;
  }

  private get serving(): boolean {
    return Date.now() - Math.max(this.changedAt, this.bank.coldStart.servedAt) < QUIET_MS;
  }

  private isDue(quiet: boolean): boolean {
    const restUntil = Math.max(this.restUntil, this.bulk ? this.busySince + IMPORT_MS : 0);
    const resting = !quiet && !this.refitted.edited && Date.now() < restUntil;
    return (
      (!resting && isRefitDue(this.backlog, quiet, this.bank.items.size)) || this.recalibration?.state === "running"
    );
  }

  /** Whether a shard is still marking stored answers again, under a key that was corrected since the latest refit. */
  private async regrading(): Promise<boolean> {
    if (!this.refitted.edited || !this.bank.facts.get("corrected")) return false;
    return (await this.bank.statuses()).some(({ regrading }) => regrading);
  }

  private arm(delayMs: number): void {
    this.armed = true;
    // An alarm that is set for the running one's own millisecond is dropped.
    this.storage.setAlarm(Date.now() + Math.max(1, delayMs)).catch(logUnlessGone);
  }

  private rest(): void {
    [this.run, this.armed] = [undefined, false];
    endTurn(this.bank.uid);
    this.schedule();
  }

  private begin(): NonNullable<Refits["run"]> {
    const requested = this.recalibration?.state === "running";
    const thorough = requested || this.quiet;
    const keepHold = scaleOf(this.bank.settings) === "held";
    // The first part of a file may be its weakest learners, which is no place to hold a scale.
    const takeHold = keepHold && (this.quiet || !this.bulk);
    const options = {
      keepHold,
      takeHold,
      quiet: this.quiet,
      edited: this.refitted.edited,
      thorough,
    };
    const steps = refit(this.bank, options, () => (this.serving ? BUSY_STRIDE : QUIET_STRIDE));
    return { steps, thorough: thorough && takeHold === keepHold, requested, edits: this.edits, began: Date.now() };
  }

  private finish({ entries, ...result }: RefitResult): void {
    const { thorough, edits, began } = this.run!;
    this.restUntil = Date.now() + REST * (Date.now() - began);
    const finishedAt = new Date().toISOString();
    const heldAt = this.bank.model.references.length > 0 ? (this.refitted.heldAt ?? finishedAt) : undefined;
    this.refitted = { refitted: entries, edited: this.edits > edits, rough: !thorough, finishedAt, heldAt };
    this.facts.set("refitted", this.refitted);
    this.end({ state: "done", ...result });
  }

  private fail(error: Error): void {
    if (problemReply(error).status === 503 && this.retried++ < RETRIES) {
      this.run = undefined;
      endTurn(this.bank.uid);
      return this.arm(RETRY_MS);
    }
    // It is tried again when the log has grown, or the bank next wakes.
    this.refitted = { ...this.refitted, refitted: sum(this.heads), edited: false, rough: false };
    const cause = isProblem(error) ? error.message : "The cause is in the server's log.";
    this.end({ state: "failed", detail: `The estimates are as they were. ${cause}` });
  }

  private end(outcome: Omit<RecalibrationView, "started_at">): void {
    if (this.run?.requested)
      this.facts.set("recalibration", { ...this.recalibration!, ...outcome, finished_at: new Date().toISOString() });
    [this.retried, this.failure] = [0, outcome.detail];
    this.rest();
    this.bank.coldStart.announcer.refitted();
    this.bank.coldStart.noteChange();
  }
}
