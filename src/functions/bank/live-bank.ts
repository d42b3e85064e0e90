import type { BankModel } from "../../calibration/bank-model.ts";
import type { Refitted } from "../../calibration/refit/refitted.ts";
import type { ItemView } from "../../api/items.ts";
import type { Trace } from "../../records/item.ts";
import { scaleOf, withDefaults } from "../../records/default-settings.ts";
import type { Settings } from "../../records/settings.ts";
import type { Env } from "../env.ts";
import { HOLD_MS } from "../http/leases.ts";
import { shardOf, shardsOf, type Remote } from "../objects.ts";
import { bankGone, logUnlessGone } from "../../api/problem.ts";
import type { Shard, ShardStatus } from "../shard/shard.ts";
import { singleFlight } from "../../pacing.ts";
import { Facts } from "../storage.ts";
import { ColdStart } from "./cold-start/cold-start.ts";
import { contentFlags, ratingsOf, scoringView } from "./cold-start/job-view.ts";
import { Imports } from "./imports.ts";
import { ItemStore } from "./item-store.ts";
import { itemView } from "../../engine/item-view.ts";
import { Checkpoints } from "./checkpoints.ts";
import { specOf, type StoredItem } from "../../engine/listing.ts";
import { StreamLink } from "./stream-link.ts";
import { Publisher, SHARD_LEASE_MS, StoredTable, type Delta, type DeltaRequest, type ShardDelta } from "./publisher.ts";
import { Refits } from "./refits.ts";

export interface BankFacts {
  name: string;
  settings: Settings;
  starts: number;
  /** Set once any key has been corrected. */
  corrected: true;
  /** How many amendments each shard's log had when a refit last fell due for them. */
  amendments: Record<number, number>;
  /** When each key was revoked, for as long as an edge may hold it. */
  revoked: Record<string, number>;
  /** Outlives the bank's data, so that a late request cannot bring it back. */
  deleted: true;
}

/** Enough to count and rewrite every item of the largest bank. */
const SETTLING_STEPS = 200;

/** A bank in memory: its items and estimates, kept level with its shards' logs and handed out to those shards. */
export class LiveBank {
  readonly items: ItemStore;
  readonly imports: Imports;
  readonly coldStart: ColdStart;
  readonly facts: Facts<BankFacts>;
  /** Set if evidence goes through Kafka. */
  readonly stream: StreamLink | undefined;
  readonly checkpoints: Checkpoints;
  readonly refits: Refits;
  settings: Settings;
  readonly amendments: BankFacts["amendments"];
  private readonly publisher: Publisher;
  private readonly leasedAt = new Map<number, number>();
  private readonly followers: (() => Promise<void>)[] = [];
  private readonly publishRest = singleFlight(async () => {
    while (!this.model.settled && !this.closed) {
      await scheduler.wait(1);
      this.refresh();
    }
  });
  closed = false;

  constructor(
    storage: DurableObjectStorage,
    private readonly env: Env,
    readonly uid: string,
  ) {
    this.facts = new Facts(storage.sql);
    const starts = (this.facts.get("starts") ?? 0) + 1;
    this.facts.set("starts", starts);
    this.settings = withDefaults(this.facts.get("settings")!);
    // Any shard may hold a lease from the bank's last life.
    if (starts > 1) for (let shard = 0; shard < this.settings.shards; shard++) this.leasedAt.set(shard, Date.now());
    this.items = new ItemStore(storage);
    this.imports = new Imports(storage.sql, this.items);
    this.amendments = this.facts.get("amendments") ?? {};
    this.checkpoints = new Checkpoints(storage, this.items, this.settings.mode);
    this.refits = new Refits(this, storage);
    this.stream = env.ITEMWISE_KAFKA_BROKERS ? new StreamLink(this, env) : undefined;
    this.coldStart = new ColdStart(this, storage.sql, env);
    this.publisher = new Publisher(starts, this.items, new StoredTable(storage));
    this.publishAll();
  }

  get model(): BankModel {
    return this.checkpoints.model;
  }

  get version(): number {
    return this.publisher.version;
  }

  shard(index: number): Remote<Shard> {
    return shardOf(this.env, this.uid, index);
  }

  shards(): Remote<Shard>[] {
    return shardsOf(this.env, { uid: this.uid, shards: this.settings.shards });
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

  /** Those that were supplied, or else those that scoring bought. */
  traces(item: number): Trace[] | undefined {
    const supplied = this.items.traces(item);
    return supplied?.length ? supplied : (this.coldStart.jobs.generated(item) ?? supplied);
  }

  statuses(): Promise<ShardStatus[]> {
    const corrected = this.facts.get("corrected") ?? false;
    return Promise.all(this.shards().map((shard) => shard.status(this.version, corrected)));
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

  delta(request: DeltaRequest): Delta {
    return this.publisher.delta(request, this.settings, this.model, Object.keys(this.facts.get("revoked") ?? {}));
  }

  /** Takes items whose listings were just stored into the model and the next deltas. */
  relist(changed: StoredItem[]): void {
    for (const { item, listing } of changed) {
      if (this.model.specify(item, specOf(listing))) this.refits.edited();
      this.publisher.listed(item);
    }
    this.publish();
  }

  /** Returns once no shard can answer from a catalogue older than the bank is now, so that a write is read back at once. */
  async endLeases(): Promise<void> {
    this.publisher.store(this.model);
    const holders = [...this.leasedAt].filter(([, at]) => Date.now() - at <= SHARD_LEASE_MS);
    await Promise.all(holders.map(([shard]) => this.shard(shard).require(this.version)));
  }

  /** Returns once no shard will take the key, or a token that it made. */
  async revoke(id: string): Promise<void> {
    const recent = Object.entries(this.facts.get("revoked") ?? {}).filter(([, at]) => Date.now() - at < 2 * HOLD_MS);
    this.facts.set("revoked", { ...Object.fromEntries(recent), [id]: Date.now() });
    this.publisher.moved();
    await this.endLeases();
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
