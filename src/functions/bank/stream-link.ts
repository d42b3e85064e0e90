import { LONGEST_WAIT_MS, type EstimatePage, type LaneStates, type BankOffsets } from "../../api/stream.ts";
import type { Frame } from "../../api/frame.ts";
import { LongPoll } from "../change-feed.ts";
import type { Env } from "../env.ts";
import { directoryOf, shardOf } from "../objects.ts";
import { bankGone, logUnlessGone, Problem } from "../../api/problem.ts";
import type { BankState } from "./bank-state.ts";

/** A relay stays with a bank until one full wait has passed in silence, so the change feed need not be told more often than this. */
const NOTICE_MS = LONGEST_WAIT_MS / 4;

/** A bank's side of the Kafka stream. The bank folds nothing itself: it says what there is to fetch, and takes states back. */
export class StreamLink {
  private readonly changes = new LongPoll();
  private readonly heads: number[] = [];
  private noticedAt = -Infinity;

  constructor(
    private readonly bank: BankState & { publish(): void },
    private readonly env: Env,
  ) {}

  /** Tells the relay that something has changed. */
  notify(): void {
    this.changes.notify();
    if (Date.now() - this.noticedAt < NOTICE_MS) return;
    this.noticedAt = Date.now();
    directoryOf(this.env)
      .bankChanged(this.bank.uid)
      .catch((error: unknown) => {
        this.noticedAt = -Infinity;
        logUnlessGone(error);
      });
  }

  /** Gives the end of the shard's log, and how many amendments it has. */
  async follow(shard: number): Promise<{ head: number; amendments: number }> {
    // Past the end, an outbox gives only its head.
    const { head, amendments } = await shardOf(this.env, this.bank.uid, shard).outbox(Number.MAX_SAFE_INTEGER);
    if (head > (this.heads[shard] ?? 0)) this.notify();
    this.heads[shard] = head;
    return { head, amendments };
  }

  /** A long poll for how far each shard's log and its watermark have come. */
  async offsets(cursor: string, waitMs: number): Promise<BankOffsets> {
    await this.changes.wait(cursor, waitMs);
    const { closed, facts, checkpoints, settings, version } = this.bank;
    if (closed) throw bankGone();
    const shards = Array.from({ length: settings.shards }, (_, shard) => ({
      head: this.heads[shard] ?? 0,
      mark: checkpoints.watermark(shard),
    }));
    return { bank: facts.get("name")!, epoch: checkpoints.epoch, cursor: this.changes.cursor, version, shards };
  }

  lane(epoch: string, lane: number): Frame<LaneStates> {
    this.require(epoch);
    return this.bank.checkpoints.lane(lane);
  }

  /** Gives the lanes that it refused for being older than its own. */
  feed(states: Frame<LaneStates>): number[] {
    this.require(states.header.epoch);
    const behind = this.bank.checkpoints.feed(states);
    this.bank.publish();
    this.notify();
    return behind;
  }

  /** Begins a new epoch, unless `epoch` is given and has already ended. */
  renew(epoch?: string): void {
    if (epoch !== undefined && epoch !== this.bank.checkpoints.epoch) return;
    this.bank.checkpoints.renew();
    this.notify();
  }

  /** A page of the estimates that have moved since a version. */
  estimates(since: number, from: number): EstimatePage {
    const { items, model } = this.bank;
    const { table } = model;
    const { version, next, moved } = this.bank.delta({ since, from, topics: items.topics.length });
    const rows = Array.from(items.listings(moved), ([item, id]): EstimatePage["rows"][number] => [
      item,
      id,
      rounded(table.difficulty(item)),
      rounded(table.difficultySd(item)),
      rounded(table.discrimination(item)),
      rounded(table.guessing(item)),
      table.responses(item),
    ]);
    return { version, next, rows };
  }

  private require(epoch: string): void {
    if (epoch !== this.bank.checkpoints.epoch)
      throw new Problem(409, "epoch: it has ended. Start again from the bank's watermarks.");
  }
}

function rounded(value: number): number {
  return Math.round(value * 1e4) / 1e4;
}
