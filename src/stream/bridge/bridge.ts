import { batches } from "../../api/requests.ts";
import type { BankView } from "../../api/banks.ts";
import type { ItemView } from "../../api/items.ts";
import type { Receipt } from "../../api/responses.ts";
import { learnerOfAccount } from "../../formats/events/account.ts";
import type { Converted } from "../../formats/events/convert.ts";
import type { Item } from "../../records/item.ts";
import type { Context } from "../context.ts";
import { sendDeadLetters } from "../dead-letters.ts";
import { BadRequest } from "../api-client.ts";
import type { Delivery, Incoming, Tenure } from "../kafka/consume.ts";
import type { ReadMessages } from "./message-reader.ts";

/** Messages that are read without a pause. */
const PART = 10_000;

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
  private homePage: Promise<string> | undefined;
  private readonly offered = new Set<string>();

  constructor(
    private readonly context: Context,
    private readonly route: BridgeRoute,
  ) {
    this.path = bankPath(route.bank);
  }

  /** A part at a time, so that heartbeats go out between them, however far a compressed fetch has swollen. */
  async take(delivery: Delivery): Promise<void> {
    const { partition, messages } = delivery;
    for (let start = 0; start < messages.length; start += PART)
      await this.forward(partition, messages.slice(start, start + PART));
    await delivery.acknowledge();
  }

  private async forward(partition: number, messages: Incoming[]): Promise<void> {
    const { api, metrics, scope } = this.context;
    scope.signal.throwIfAborted();
    const converted = this.route.read(partition, messages);
    const { indexes, items, skipped, rejected } = converted;
    await this.nameAccounts(converted);
    const order = byLearner(converted.responses);
    const responses = order.map((index) => converted.responses[index]);
    for (const item of items) await this.offer(item).catch(unlessRefused);
    let sent = 0;
    for (const batch of batches(
      responses,
      ({ id = "", learner, item, answer = "" }) => (id + learner + item + answer).length,
    )) {
      const receipt = await api.insist<Receipt>("POST", `${this.path}/responses`, JSON.stringify(batch));
      for (const { index, detail } of receipt.rejected) rejected.push({ index: indexes[order[sent + index]], detail });
      metrics.bridged.inc({ outcome: "accepted" }, receipt.accepted);
      metrics.bridged.inc({ outcome: "duplicate" }, receipt.duplicates);
      sent += batch.length;
    }
    for (const { count } of skipped) metrics.bridged.inc({ outcome: "skipped" }, count);
    const { topic } = this.route;
    await sendDeadLetters(
      this.context,
      rejected
        .sort((a, b) => a.index - b.index)
        .map(({ index, detail }) => ({ topic, partition, offset: messages[index].offset, cause: detail })),
    );
  }

  /** Tells apart the accounts of two platforms that share a name, as the xAPI route does. */
  private async nameAccounts({ responses, accounts }: Converted): Promise<void> {
    for (const [index, account] of accounts.entries())
      if (account)
        responses[index].learner = learnerOfAccount(
          account,
          await (this.homePage ??= this.firstHomePage(account.homePage)),
        );
  }

  private async firstHomePage(offered: string): Promise<string> {
    const { api } = this.context;
    const { xapi_home_page = offered } = await api.insist<BankView>("GET", this.path);
    await api.json("PUT", this.path, JSON.stringify({ xapi_home_page })).catch(unlessRefused);
    return xapi_home_page;
  }

  /** What an event says of its item is submitted, but never over an item that was. */
  private async offer(item: Item): Promise<void> {
    const { api } = this.context;
    if (this.offered.has(item.id)) return;
    const known = await api.json<ItemView>("GET", `${this.path}/items/${encodeURIComponent(item.id)}`);
    if (!known?.submitted) await api.json("POST", `${this.path}/items`, JSON.stringify(item));
    this.offered.add(item.id);
  }
}

/**
 * An order that brings each learner's responses together, and keeps them in turn. Most of the cost of a request is one
 * write for each learner in it, so a backlog goes in sooner this way.
 */
function byLearner(responses: Converted["responses"]): number[] {
  const places = new Map<string, number[]>();
  for (const [index, { learner }] of responses.entries())
    (places.get(learner) ?? places.set(learner, []).get(learner)!).push(index);
  return [...places.values()].flat();
}

export function bankPath(bank: string): string {
  return `/v1/banks/${encodeURIComponent(bank)}`;
}

/** An item that the bank will not take, say for want of room, must not hold up its partition. */
function unlessRefused(error: unknown): void {
  if (!(error instanceof BadRequest)) throw error;
}
