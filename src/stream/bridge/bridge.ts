import { batches } from "../../api/batches.ts";
import type { ItemView } from "../../api/items.ts";
import type { Receipt } from "../../api/responses.ts";
import type { Item } from "../../records/item.ts";
import type { Context } from "../context.ts";
import { sendDeadLetters } from "../dead-letters.ts";
import { BadRequest } from "../edge.ts";
import type { Delivery, Incoming, Tenure } from "../kafka/consume.ts";
import type { ReadMessages } from "./message-reader.ts";

export interface BridgeRoute {
  topic: string;
  bank: string;
  read: ReadMessages;
}

/**
 * Sends the responses in a user's topic to a bank. An offset is stored only once the bank has the responses before it,
 * and the bank drops what it is sent twice. Nothing more is fetched while the bank is slow or down.
 */
export class Bridge implements Tenure {
  private readonly path: string;
  private readonly offered = new Set<string>();

  constructor(
    private readonly context: Context,
    private readonly route: BridgeRoute,
  ) {
    this.path = bankPath(route.bank);
  }

  /** A part at a time, so that heartbeats go out between them, however far a compressed fetch has swollen. */
  async take(delivery: Delivery): Promise<void> {
    for (const part of batches(delivery.messages)) await this.forward(delivery.partition, part);
    await delivery.acknowledge();
  }

  private async forward(partition: number, messages: Incoming[]): Promise<void> {
    const { edge, metrics, scope } = this.context;
    scope.signal.throwIfAborted();
    const { responses, indexes, items, skipped, rejected } = this.route.read(partition, messages);
    for (const item of items) await this.offer(item).catch(unlessRefused);
    let sent = 0;
    for (const batch of batches(
      responses,
      ({ id = "", learner, item, answer = "" }) => (id + learner + item + answer).length,
    )) {
      const receipt = await edge.insist<Receipt>("POST", `${this.path}/responses`, JSON.stringify(batch));
      for (const { index, detail } of receipt.rejected) rejected.push({ index: indexes[sent + index], detail });
      metrics.bridged.inc({ outcome: "accepted" }, receipt.accepted);
      metrics.bridged.inc({ outcome: "duplicate" }, receipt.duplicates);
      sent += batch.length;
    }
    for (const { count } of skipped) metrics.bridged.inc({ outcome: "skipped" }, count);
    const { topic } = this.route;
    await sendDeadLetters(
      this.context,
      rejected.map(({ index, detail }) => ({ topic, partition, offset: messages[index].offset, cause: detail })),
    );
  }

  /** What an event says of its item is submitted, but never over an item that was. */
  private async offer(item: Item): Promise<void> {
    const { edge } = this.context;
    if (this.offered.has(item.id)) return;
    const known = await edge.json<ItemView>("GET", `${this.path}/items/${encodeURIComponent(item.id)}`);
    if (!known?.submitted) await edge.json("POST", `${this.path}/items`, JSON.stringify(item));
    this.offered.add(item.id);
  }
}

export function bankPath(bank: string): string {
  return `/v1/banks/${encodeURIComponent(bank)}`;
}

/** An item that the bank will not take, say for want of room, must not hold up its partition. */
function unlessRefused(error: unknown): void {
  if (!(error instanceof BadRequest)) throw error;
}
