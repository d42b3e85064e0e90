import { QUIET_MS, type TrainingStatus } from "../../../coldstart/scoring/training-schedule.ts";
import type { ItemPatch } from "../../../api/items.ts";
import type { BankScoring } from "../../../api/scoring.ts";
import type { NewWebhook, WebhookInfo } from "../../../api/webhooks.ts";
import type { Env } from "../../env.ts";
import { scorerOf, webhookOf } from "../../objects.ts";
import { logUnlessGone } from "../../../api/problem.ts";
import { singleFlight } from "../../../pacing.ts";
import { Facts } from "../../storage.ts";
import type { StoredItem } from "../../../engine/listing.ts";
import type { ColdStartHost } from "./host.ts";
import { Announcer } from "./announcer.ts";
import { Events, type WebhookFacts } from "./events.ts";
import { Jobs } from "./jobs.ts";
import { ReasonerRequests, tokenCeiling } from "./reasoner-requests.ts";
import { ScoringQueue } from "./scoring-queue.ts";
import { TrainingSet } from "./training-set.ts";

/** What the bank has for its scorer to do. */
export interface PendingWork extends TrainingStatus {
  /** Whether items are waiting to be read. */
  queued: boolean;
  /** When a trace or a rating is next to be asked for. */
  requestDue: number;
  /** Set when the bank has been still for a while. It then wakes the scorer at its next change. */
  idle: boolean;
}

const IDLE_MS = 3000;

/**
 * Hosts a bank's scoring jobs and its webhook events. Both are stored with the items, so that one write saves all. The
 * scorer does the slow work and supplies the alarm: it calls in every second until the bank says that it is idle.
 */
export class ColdStart {
  readonly jobs: Jobs;
  readonly events: Events;
  readonly announcer: Announcer;
  readonly queue = new ScoringQueue(this);
  readonly requests: ReasonerRequests;
  readonly trainingSet: TrainingSet;
  readonly wake = singleFlight(async () => {
    this.scorerAwake = true;
    this.changedAt = Date.now();
    await scorerOf(this.env, this.bank.uid)
      .wake()
      .catch((error: unknown) => {
        this.scorerAwake = false;
        throw error;
      });
  });
  /** When a shard last renewed its lease, which it does only while it has learners. */
  servedAt = 0;
  private scorerAwake = false;
  private changedAt = 0;

  constructor(
    readonly bank: ColdStartHost,
    sql: SqlStorage,
    private readonly env: Env,
  ) {
    this.events = new Events(bank, sql, env);
    this.jobs = new Jobs(sql, (type, item) => this.events.emit(type, item));
    this.announcer = new Announcer(this, sql);
    this.requests = new ReasonerRequests(this, sql, tokenCeiling(env));
    this.trainingSet = new TrainingSet(this, sql);
  }

  /** Whether estimates are still moving, as while a log is being read. */
  get estimatesMoving(): boolean {
    return this.refitting || Date.now() - this.changedAt < QUIET_MS;
  }

  /** Call it when estimates or settings have changed. */
  noteChange(): void {
    this.changedAt = Date.now();
    if (!this.scorerAwake && (this.jobs.any || this.announcer.listening)) this.wake().catch(logUnlessGone);
  }

  /** Call it in the same turn as the items are saved. It settles once the scorer has set its alarm. */
  async submitted(changes: StoredItem[], patches: (ItemPatch & { id: string })[]): Promise<void> {
    const traced = new Map(patches.flatMap(({ id, traces }) => (traces === undefined ? [] : [[id, traces]])));
    for (const change of changes) this.queue.submit(change, traced.get(change.content.id));
    if (this.jobs.any) await this.wake();
  }

  async pendingWork(): Promise<PendingWork> {
    const began = Date.now();
    if (this.announcer.listening) await this.announcer.review(this.estimatesMoving ? "grown" : "every");
    await this.events.flush();
    const idle = !this.refitting && began - this.changedAt > IDLE_MS;
    this.scorerAwake = !idle;
    return { ...this.trainingStatus(), queued: this.queued, requestDue: this.requests.nextDue(), idle };
  }

  trainingStatus(): TrainingStatus {
    const { trainingSet } = this;
    const busy = this.queued || this.refitting;
    return { material: trainingSet.material(), items: trainingSet.size(), bank: trainingSet.spread(), busy };
  }

  progress(): Pick<BankScoring, "jobs" | "tokens"> {
    return { jobs: this.jobs.counts(), tokens: this.requests.tokens() };
  }

  /** What happened before a bank's first listener is not announced to it. */
  async addWebhook(webhook: NewWebhook): Promise<WebhookInfo> {
    if (!this.announcer.listening) await this.announcer.review("silently");
    return this.events.add(webhook);
  }

  private get queued(): boolean {
    return this.jobs.nextDue("queued") < Infinity;
  }

  private get refitting(): boolean {
    return this.bank.refits.pending || !this.bank.model.settled;
  }
}

/** Deletes the objects that work for a bank. It needs only the bank's storage, so that it can be run again. */
export async function destroyColdStart(sql: SqlStorage, env: Env, uid: string): Promise<void> {
  const webhooks = new Facts<WebhookFacts>(sql).get("webhooks") ?? [];
  await Promise.all([scorerOf(env, uid).destroy(), ...webhooks.map(({ id }) => webhookOf(env, uid, id).destroy())]);
}
