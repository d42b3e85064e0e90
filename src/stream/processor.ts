import pLimit from "p-limit";
import type { Context } from "./context.ts";
import { EstimateWriter } from "./estimate-writer.ts";
import { partitionOf } from "./evidence-message.ts";
import { StateSender } from "./state-sender.ts";
import type { Delivery, Tenure } from "./kafka/consume.ts";
import { Partition } from "./partition.ts";
import { settleTie } from "./prefix-owner.ts";
import { Relay } from "./relay.ts";
import { ensureTopics } from "./topics.ts";

const PULLS_AT_ONCE = 8;

export interface ProcessorSettings {
  /** The id of the server that it joined its group for. */
  server: string;
  /** For topics that have to be made. */
  partitions: number;
}

/** One member's share of the stream. It folds its partitions, and relays each bank whose first lane is in one of them. */
export class Processor implements Tenure {
  private readonly partitions = new Map<number, Promise<Partition>>();
  private readonly relays = new Map<string, Relay>();
  private readonly inTurn = pLimit(PULLS_AT_ONCE);

  constructor(
    private readonly context: Context,
    held: number[],
    { server, partitions }: ProcessorSettings,
  ) {
    const { connection, names, scope } = context;
    const stateSender = new StateSender(context);
    // Partitions may have been added since the last assignment.
    const counted = settleTie(connection, names, server).then(() => ensureTopics(connection, names, partitions));
    for (const number of held) {
      const partition = counted.then(() => Partition.open(context, stateSender, number));
      this.partitions.set(number, partition);
      scope.spawn(partition);
    }
    scope.spawn(counted.then((count) => this.followNews(server, count)));
  }

  async take(delivery: Delivery): Promise<void> {
    await (await this.partitions.get(delivery.partition)!).take(delivery);
  }

  async finish(): Promise<void> {
    await this.each((partition) => partition.commit());
  }

  private async followNews(server: string, partitions: number): Promise<never> {
    for (let cursor = ""; ;) {
      const changes = await this.context.api.changes(cursor);
      if (changes.server !== server) throw new Error("The server has moved, or has other data than before");
      cursor = changes.cursor;
      for (const uid of changes.stirred) this.relay(uid, partitions)?.wake();
      if (!changes.banks) continue;
      const banks = new Set(changes.banks);
      for (const uid of this.relays.keys()) if (!banks.has(uid)) this.relays.delete(uid);
      await this.each((partition) => partition.keepOnly(banks));
    }
  }

  private relay(uid: string, partitions: number): Relay | undefined {
    const { context, relays, inTurn } = this;
    const home = this.partitions.get(partitionOf(uid, 0, partitions));
    if (home && !relays.has(uid))
      relays.set(uid, new Relay(context, { uid, partitions, inTurn }, new EstimateWriter(context, uid, home)));
    return relays.get(uid);
  }

  private async each(work: (partition: Partition) => Promise<void> | void): Promise<void> {
    await Promise.all([...this.partitions.values()].map((partition) => partition.then(work)));
  }
}
