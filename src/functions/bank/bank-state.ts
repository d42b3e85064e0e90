import { bankGone } from "../../api/problem.ts";
import type { BankModel } from "../../calibration/bank-model.ts";
import { withDefaults } from "../../records/default-settings.ts";
import type { Settings } from "../../records/settings.ts";
import type { Env } from "../env.ts";
import { HOLD_MS } from "../http/leases.ts";
import { shardOf, shardsOf, type Remote } from "../objects.ts";
import type { Shard, ShardStatus } from "../shard/shard.ts";
import { Facts } from "../storage.ts";
import { Checkpoints } from "./checkpoints.ts";
import { Imports } from "./imports.ts";
import { ItemStore } from "./item-store.ts";
import { Publisher, SHARD_LEASE_MS, StoredTable, type Delta, type DeltaRequest } from "./publisher.ts";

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

/** What every part of a bank works on: its settings, items and estimates, and the leases that its shards hold on them. */
export class BankState {
  readonly facts: Facts<BankFacts>;
  readonly items: ItemStore;
  readonly imports: Imports;
  readonly checkpoints: Checkpoints;
  readonly amendments: BankFacts["amendments"];
  settings: Settings;
  closed = false;
  protected readonly publisher: Publisher;
  protected readonly leasedAt = new Map<number, number>();

  constructor(
    storage: DurableObjectStorage,
    private readonly env: Env,
    readonly uid: string,
  ) {
    this.facts = new Facts(storage.sql);
    const starts = (this.facts.get("starts") ?? 0) + 1;
    this.facts.set("starts", starts);
    this.settings = withDefaults(this.facts.get("settings")!);
    // Any shard may hold a lease from before the bank restarted.
    if (starts > 1) for (let shard = 0; shard < this.settings.shards; shard++) this.leasedAt.set(shard, Date.now());
    this.items = new ItemStore(storage, env);
    this.imports = new Imports(storage.sql, this.items);
    this.amendments = this.facts.get("amendments") ?? {};
    this.checkpoints = new Checkpoints(storage, this.items, this.settings.mode);
    this.publisher = new Publisher(starts, this.items, new StoredTable(storage));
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

  statuses(): Promise<ShardStatus[]> {
    const corrected = this.facts.get("corrected") ?? false;
    return Promise.all(this.shards().map((shard) => shard.status(this.version, corrected)));
  }

  delta(request: DeltaRequest): Delta {
    return this.publisher.delta(request, this.settings, this.model, Object.keys(this.facts.get("revoked") ?? {}));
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

  /** Lets the bank's other requests in, between two steps of a long job. */
  async pause(): Promise<void> {
    await scheduler.wait(0);
    if (this.closed) throw bankGone();
  }
}
