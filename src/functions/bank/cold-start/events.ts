import {
  EVENT_TYPES,
  type EventType,
  type NewWebhook,
  type WebhookEvent,
  type WebhookInfo,
} from "../../../api/webhooks.ts";
import { LIMITS } from "../../../records/limits.ts";
import type { Env } from "../../env.ts";
import { giveWay } from "../../give-way.ts";
import { singleFlight } from "../../../pacing.ts";
import { webhookOf } from "../../objects.ts";
import { logUnlessGone, Problem } from "../../../api/problem.ts";
import { randomSecret } from "../../random-secret.ts";
import { Facts } from "../../storage.ts";
import type { Message } from "../../webhooks/deliveries.ts";
import type { ColdStartHost } from "./host.ts";

export interface WebhookFacts {
  webhooks: WebhookInfo[];
}

const PAGE_MESSAGES = 50;

/**
 * A bank's webhooks, and its outbox. An event is written together with the change that it reports, and deleted only
 * once every receiver's object has stored it.
 */
export class Events {
  private readonly facts: Facts<WebhookFacts>;
  private webhooks: WebhookInfo[];
  readonly flush = singleFlight(async () => {
    const query = "SELECT * FROM outbox ORDER BY number LIMIT ?";
    for (await giveWay(); !this.bank.closed; await giveWay()) {
      const messages = this.sql.exec<Message & { number: number }>(query, PAGE_MESSAGES).toArray();
      if (messages.length === 0) return;
      await Promise.all(
        this.webhooks.map(async ({ id, events }) => {
          const wanted = messages.filter(({ type }) => events.includes(type));
          if (wanted.length > 0) await webhookOf(this.env, this.bank.uid, id).enqueue(wanted);
        }),
      );
      await giveWay(3);
      this.sql.exec("DELETE FROM outbox WHERE number <= ?", messages.at(-1)!.number);
    }
  });

  constructor(
    private readonly bank: ColdStartHost,
    private readonly sql: SqlStorage,
    private readonly env: Env,
  ) {
    this.facts = new Facts(sql);
    this.webhooks = this.facts.get("webhooks") ?? [];
  }

  wanted(type: EventType): boolean {
    return this.webhooks.some(({ events }) => events.includes(type));
  }

  emit(type: EventType, item: number): void {
    if (!this.wanted(type)) return;
    const data = this.bank.view(this.bank.items.at(item));
    const event: WebhookEvent = { type, timestamp: new Date().toISOString(), bank: this.bank.facts.get("name")!, data };
    const values = [`msg_${randomSecret()}`, type, data.id, JSON.stringify(event)];
    this.sql.exec("INSERT INTO outbox VALUES (NULL, ?, ?, ?, ?)", ...values);
    this.flush().catch(logUnlessGone);
  }

  list(): WebhookInfo[] {
    return this.webhooks;
  }

  add({ url, events }: NewWebhook): WebhookInfo {
    if (this.webhooks.length >= LIMITS.webhooks)
      throw new Problem(422, `A bank has at most ${LIMITS.webhooks} webhooks. Delete one first.`);
    const webhook = {
      id: `wh_${crypto.randomUUID()}`,
      url,
      events: EVENT_TYPES.filter((type) => events?.includes(type) ?? true),
      created_at: new Date().toISOString(),
    };
    this.facts.set("webhooks", (this.webhooks = [...this.webhooks, webhook]));
    return webhook;
  }

  remove(id: string): void {
    this.facts.set("webhooks", (this.webhooks = this.webhooks.filter((webhook) => webhook.id !== id)));
  }
}
