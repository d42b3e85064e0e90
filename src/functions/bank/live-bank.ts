import type { Refitted } from "../../calibration/bank-model.ts";
import type { ItemView } from "../../api/items.ts";
import type { Trace } from "../../records/item.ts";
import { scaleOf } from "../../records/default-settings.ts";
import type { Settings } from "../../records/settings.ts";
import type { Env } from "../env.ts";
import { bankGone, logUnlessGone } from "../../api/problem.ts";
import { singleFlight } from "../../pacing.ts";
import { BankState } from "./bank-state.ts";
import { ColdStart } from "./cold-start/cold-start.ts";
import { contentFlags, ratingsOf, scoringView } from "./cold-start/job-view.ts";
import { itemView } from "../../engine/item-view.ts";
import { specOf, type StoredItem } from "../../engine/listing.ts";
import { StreamLink } from "./stream-link.ts";
import { SHARD_LEASE_MS, type DeltaRequest, type ShardDelta } from "./publisher.ts";
import { Refits } from "./refits.ts";

/** Enough to count and rewrite every item of the largest bank. */
const SETTLING_STEPS = 200;

/** A bank at work. It follows its shards' logs, and tells the refit, the cold start and the stream of each change. */
export class LiveBank extends BankState {
  readonly refits: Refits;
  readonly coldStart: ColdStart;
  /** Set if evidence goes through Kafka. */
  readonly stream: StreamLink | undefined;
  private readonly followers: (() => Promise<void>)[] = [];
  private readonly publishRest = singleFlight(async () => {
    while (!this.model.settled && !this.closed) {
      await scheduler.wait(1);
      this.refresh();
    }
  });

  constructor(storage: DurableObjectStorage, env: Env, uid: string) {
    super(storage, env, uid);
    this.refits = new Refits(this, storage);
    this.stream = env.ITEMWISE_KAFKA_BROKERS ? new StreamLink(this, env) : undefined;
    this.coldStart = new ColdStart(this, storage.sql, env);
    this.publishAll();
  }

  view(stored: StoredItem): ItemView {
    const { item, listing, content } = stored;
    const [known, job] = [this.model.describe(item), this.coldStart.jobs.get(item)];
    return itemView(stored, this.items.answerKey(item, listing.revision), known, {
      ratings: ratingsOf(content, job),
      scoring: scoringView(job),
      flags: contentFlags(job, known),
      validated: job?.validated === true,
    });
  }

  viewWithTraces(stored: StoredItem): ItemView {
    return { ...this.view(stored), traces: this.traces(stored.item) };
  }

  /** The traces that came with an item, or else those that the reasoner wrote. */
  traces(item: number): Trace[] | undefined {
    const supplied = this.items.traces(item);
    return supplied?.length ? supplied : (this.coldStart.jobs.generated(item) ?? supplied);
  }

  /** Folds what a shard has logged since its watermark, or offers it to the stream. */
  follow(shard: number): Promise<void> {
    return (this.followers[shard] ??= singleFlight(async () => {
      if (this.stream) this.reached(shard, await this.stream.follow(shard));
      for (let behind = !this.stream; behind;) {
        const outbox = await this.shard(shard).outbox(this.checkpoints.watermark(shard));
        if (this.closed) return;
        this.checkpoints.fold(shard, outbox);
        this.reached(shard, outbox);
        behind = this.checkpoints.watermark(shard) < outbox.head;
      }
      this.publish();
    }))();
  }

  async followAll(): Promise<void> {
    await Promise.all(Array.from({ length: this.settings.shards }, (_, shard) => this.follow(shard)));
  }

  lease(shard: number, request: DeltaRequest): ShardDelta {
    this.leasedAt.set(shard, Date.now());
    this.coldStart.servedAt = Date.now();
    this.publisher.store(this.model, SHARD_LEASE_MS);
    const delta = this.delta(request);
    return { ...delta, listings: this.items.pages.packed(delta.listed) };
  }

  /** Takes items whose listings were just stored into the model and the next deltas. */
  relist(changed: StoredItem[]): void {
    for (const { item, listing } of changed) {
      if (this.model.specify(item, specOf(listing))) this.refits.edited();
      this.publisher.listed(item);
    }
    this.publish();
  }

  async adopt(settings: Settings): Promise<void> {
    this.facts.set("settings", settings);
    const before = this.settings;
    this.settings = settings;
    if (settings.mode !== before.mode) this.model.setMode(settings.mode);
    if (settings.mode !== before.mode || scaleOf(settings) !== scaleOf(before)) this.refits.edited();
    this.publishAll();
    await this.endLeases();
  }

  /** Begins again from a refit's result, whose states hold each shard's evidence up to `watermarks`. */
  async restart(refitted: Refitted, watermarks: number[]): Promise<void> {
    if (this.closed) throw bankGone();
    this.checkpoints.replace(refitted, watermarks);
    await this.followAll();
    await this.settle();
    this.stream?.notify();
  }

  /** Rewrites the table rows that the latest evidence moved; if the whole table has gone stale, a part at a time. */
  publish(): void {
    this.refresh();
    if (!this.model.settled) this.publishRest().catch(logUnlessGone);
  }

  /** Leaves the estimates as they will stay, even across a restart, unless more evidence keeps coming. */
  async settle(): Promise<void> {
    for (let step = 0; step < SETTLING_STEPS && !this.model.settled && !this.closed; step++) {
      this.refresh();
      await scheduler.wait(0);
    }
    if (this.closed) throw bankGone();
    this.publisher.store(this.model);
    // A bank that does its own folding catches up from the logs as it wakes.
    if (this.stream && this.checkpoints.dirty) this.checkpoints.save();
    else this.checkpoints.saveLearning();
  }

  publishAll(): void {
    do this.refresh();
    while (!this.model.settled);
    this.coldStart.noteChange();
    this.stream?.notify();
  }

  close(): void {
    this.closed = true;
    this.checkpoints.close();
    this.refits.close();
    this.stream?.notify();
  }

  /** A correction is read off the log, as evidence is, so none is lost if the shard stops before it can say so. */
  private reached(shard: number, { head, amendments }: { head: number; amendments: number }): void {
    this.refits.reached(shard, head);
    if (amendments <= (this.amendments[shard] ?? 0)) return;
    this.amendments[shard] = amendments;
    this.facts.set("amendments", this.amendments);
    this.refits.edited();
  }

  private refresh(): void {
    const moved = this.model.refresh();
    this.publisher.moved(moved);
    if (moved.length > 0) this.stream?.notify();
    if (moved.length > 0) this.coldStart.noteChange();
  }
}
