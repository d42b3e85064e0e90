import { DurableObject } from "cloudflare:workers";
import type { PredictorView } from "../../coldstart/views.ts";
import type { BankScoring } from "../../api/scoring.ts";
import { runArchiveStep, type ArchiveStep } from "../backup/archive.ts";
import type { Env } from "../env.ts";
import { isProblem, logUnlessGone } from "../../api/problem.ts";
import { armAlarm, migrate, wipe } from "../storage.ts";
import { ReplyFetcher } from "./fetcher.ts";
import { BackgroundTask } from "./background-task.ts";
import { predictorView, Trainer } from "./trainer.ts";
import { Reader } from "./reader.ts";
import { SCORER_MIGRATIONS, ScorerStore } from "./store.ts";
import { ScorerContext } from "./context.ts";

const TICK_MS = 1000;
const LONGEST_WAIT_MS = 30_000;
const LONGEST_TRAINING_WAIT_MS = 3_600_000;

/**
 * Drives one bank's scoring jobs and retraining. Work runs in the background, as a trace may take minutes; the alarm
 * ticks while any is left, and so takes it up again after a crash. A job stays due in the bank until its result is saved.
 */
export class Scorer extends DurableObject<Env> {
  private readonly context = new ScorerContext(this.ctx.storage.sql, this.env, this.ctx.id.name!);
  private readonly reader = new Reader(this.context);
  private readonly trainer = new Trainer(this.context);
  private readonly fetcher = new ReplyFetcher(this.context, () => {
    this.reading.start();
    this.fetching.start();
  });
  private readonly reading: BackgroundTask = new BackgroundTask(async () => {
    while (await this.reader.step()) this.fetching.start();
  }, LONGEST_WAIT_MS);
  private readonly fetching: BackgroundTask = new BackgroundTask(() => this.fetcher.start(), LONGEST_WAIT_MS);
  private readonly training = new BackgroundTask(async () => {
    await this.trainer.train(await this.context.bank("trainingStatus"));
    this.reading.start();
  }, LONGEST_TRAINING_WAIT_MS);

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    migrate(ctx.storage, SCORER_MIGRATIONS);
  }

  async wake(): Promise<void> {
    await armAlarm(this.ctx.storage, Date.now() + TICK_MS);
    this.reading.start();
  }

  override async alarm(): Promise<void> {
    const next = await this.tick().catch((error: unknown) => {
      logUnlessGone(error);
      return isProblem(error) && error.problemStatus === 404 ? Infinity : Date.now() + 5 * TICK_MS;
    });
    if (next < Infinity) await armAlarm(this.ctx.storage, Math.max(next, Date.now() + TICK_MS));
  }

  async progress(): Promise<BankScoring> {
    return {
      ...(await this.context.bank("progress")),
      inference: this.context.store.facts.get("inference") ?? null,
      detail: this.reading.fault ?? this.fetcher.fault ?? this.training.fault,
    };
  }

  async predictor(): Promise<PredictorView> {
    const trackRecord = await this.context.bank("trackRecord");
    const due = this.trainer.due(await this.context.bank("trainingStatus")) !== "no";
    return predictorView(this.context.store, trackRecord, this.training.running || due);
  }

  /** As JSON, which is large for an item with long traces. */
  async explain(id: string): Promise<string> {
    const { bank, ...subject } = await this.context.bank("subject", id);
    return (await this.context.post("explain", subject, bank)).text();
  }

  /** Puts a model in place of the starter, or with null removes it. The bank's own must then win its place again. */
  async upload(model: string | null): Promise<PredictorView> {
    const { store } = this.context;
    store.setText("uploaded", model);
    store.setText("report", null);
    store.setText("learned", null);
    store.restamp();
    return this.retrain();
  }

  async retrain(): Promise<PredictorView> {
    this.context.store.facts.set("trainedOn", null);
    this.training.resumesAt = 0;
    this.training.start();
    await this.wake();
    return this.predictor();
  }

  archive(...step: ArchiveStep): unknown {
    return runArchiveStep(this.ctx.storage, SCORER_MIGRATIONS, step);
  }

  async destroy(): Promise<void> {
    await this.ctx.blockConcurrencyWhile(async () => {
      await wipe(this.ctx, SCORER_MIGRATIONS);
      new ScorerStore(this.ctx.storage.sql).facts.set("deleted", true);
    });
  }

  /** Starts whatever is due, and says when to look again. */
  private async tick(): Promise<number> {
    const { reading, fetching, training, fetcher } = this;
    const pendingWork = await this.context.bank("pendingWork");
    const unread = pendingWork.queued || typeof this.context.store.facts.get("refreshFrom") === "number";
    const due = training.running ? "no" : this.trainer.due(pendingWork);
    if (unread) reading.start();
    if (pendingWork.requestDue <= Date.now()) fetching.start();
    if (due === "now") training.start();
    if (!pendingWork.idle || fetcher.busy || reading.running || fetching.running || training.running) return 0;
    return Math.min(
      unread ? reading.resumesAt : Infinity,
      Math.max(pendingWork.requestDue, fetcher.pausedUntil, fetching.resumesAt),
      due === "no" ? Infinity : training.resumesAt,
    );
  }
}
