import { LONGEST_WAIT_MS, type BankOffsets } from "../api/stream.ts";
import type { Context } from "./context.ts";
import type { EstimateWriter } from "./estimate-writer.ts";
import { evidenceMessages } from "./evidence-message.ts";

/** After this long without its evidence reaching the bank, a shard sends an empty range, which shows up any gap. */
const PROBE_MS = 3000;
/** Between rounds, so that a busy bank's evidence travels in large messages. */
const ROUND_MS = 25;

export interface Route {
  uid: string;
  /** Of the evidence topic. */
  partitions: number;
  /** Runs a pull when its turn comes, which bounds memory however many banks are behind. */
  inTurn: <Result>(pull: () => Promise<Result>) => Promise<Result>;
}

/** Carries one bank's evidence from its shards to Kafka. It stores nothing: it starts from the bank's watermarks, and may repeat itself. */
export class Relay {
  /** Has the bank watched until it has been silent for one full wait. */
  readonly wake: () => void;
  private epoch = "";
  private sent: { last: number; at: number }[] = [];

  constructor(
    private readonly context: Context,
    private readonly route: Route,
    private readonly estimates: Pick<EstimateWriter, "update">,
  ) {
    this.wake = context.scope.paced(() => this.watch(), { idle: 0, leastMs: 0, mostMs: 0 });
  }

  private async watch(): Promise<void> {
    const { api, scope, metrics } = this.context;
    let name: string | undefined;
    for (let cursor = "", pending = 0; ; await scope.sleep(ROUND_MS)) {
      const offsets = await api.offsets(this.route.uid, cursor, pending > 0 ? PROBE_MS : LONGEST_WAIT_MS);
      if (!offsets || (offsets.cursor === cursor && pending === 0)) break;
      ({ cursor, bank: name } = offsets);
      pending = offsets.shards.reduce((sum, { head, mark }) => sum + Math.max(0, head - mark), 0);
      metrics.pending.set({ bank: name }, pending);
      if (offsets.epoch !== this.epoch) [this.epoch, this.sent] = [offsets.epoch, []];
      this.estimates.update(offsets);
      await Promise.all(offsets.shards.map((place, shard) => this.drain(shard, place)));
    }
    if (name !== undefined) metrics.pending.remove({ bank: name });
  }

  private async drain(shard: number, { head, mark }: BankOffsets["shards"][number]): Promise<void> {
    const { uid, inTurn } = this.route;
    const sent = (this.sent[shard] ??= { last: mark, at: 0 });
    sent.last = Math.max(sent.last, mark);
    const pull = async (): Promise<boolean> => {
      const outbox = await this.context.api.evidence(uid, shard, sent.last);
      if (!outbox || outbox.header.last <= sent.last) return false;
      await this.send(shard, outbox.header.last, outbox.numbers);
      return true;
    };
    while (sent.last < head) if (!(await inTurn(pull))) return;
    if (mark < sent.last && Date.now() - sent.at >= PROBE_MS) await this.send(shard, sent.last, new Float64Array(0));
  }

  private async send(shard: number, last: number, evidence: Float64Array): Promise<void> {
    const { send, names, metrics } = this.context;
    const sent = this.sent[shard];
    const range = { epoch: this.epoch, shard, after: sent.last, last };
    await send(evidenceMessages({ ...this.route, topic: names.evidence }, range, evidence));
    metrics.relayed.inc(last - sent.last);
    [sent.last, sent.at] = [last, Date.now()];
  }
}
