import type { BankOffsets } from "../api/stream.ts";
import { hash53 } from "../records/hash.ts";
import type { Context } from "./context.ts";
import type { Outgoing } from "./kafka/produce.ts";
import type { Partition } from "./partition.ts";

const REST = { idle: 9, leastMs: 500, mostMs: 10_000 };
/** While there is a backlog, the estimates are about to change again, so they give way to the fold for this long. */
const GIVE_WAY_MS = 30_000;

/** Mirrors a bank's estimates in the estimates topic. They come from the bank, since only it has the priors and the scale. */
export class EstimateWriter {
  private readonly writeSoon: () => void;
  /** A hash of each item's last message. */
  private readonly written: number[] = [];
  private latest!: BankOffsets;
  private done = { epoch: "", version: 0 };
  private doneAt = Date.now();

  constructor(
    private readonly context: Context,
    private readonly uid: string,
    private readonly home: Promise<Partition>,
  ) {
    this.writeSoon = context.scope.paced(() => this.write(), REST);
  }

  update(offsets: BankOffsets): void {
    this.latest = offsets;
    if (offsets.epoch === this.done.epoch && offsets.version === this.done.version) return;
    // The wait for the partition to open must not lengthen the pause after a write.
    this.context.scope.spawn(this.home.then(this.writeSoon));
  }

  private async write(): Promise<void> {
    const { api, names, metrics } = this.context;
    const { bank, epoch, version } = this.latest;
    // The partition is claimed before the estimates are read, so none that is older can follow them.
    const home = await this.home;
    const before = home.published(this.uid);
    const since = epoch === before.epoch ? before.version : 0;
    for (let from: number | undefined = 0; from !== undefined;) {
      if (home.behind && Date.now() - this.doneAt < GIVE_WAY_MS) return this.writeSoon();
      const page = await api.estimates(this.uid, since, from);
      if (!page) return;
      const messages: Outgoing[] = [];
      for (const [number, item, mean, sd, discrimination, guessing, responses] of page.rows) {
        const value = JSON.stringify({ bank, item, difficulty: { mean, sd }, discrimination, guessing, responses });
        const hash = hash53(value);
        if (this.written[number] !== hash)
          messages.push({ topic: names.estimates, key: `${this.uid}/${number}`, value });
        this.written[number] = hash;
      }
      from = page.next;
      const count = Math.max(before.count, this.written.length);
      const published = from === undefined ? { count, epoch, version } : { ...before, count };
      if (messages.length > 0 || (from === undefined && since === 0)) await home.publish(this.uid, messages, published);
      metrics.estimates.inc(messages.length);
    }
    [this.done, this.doneAt] = [{ epoch, version }, Date.now()];
  }
}
