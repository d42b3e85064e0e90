import { DurableObject } from "cloudflare:workers";
import type { Delivery, DeliveryPage, WebhookView } from "../../api/webhooks.ts";
import type { Env } from "../env.ts";
import { giveWay } from "../give-way.ts";
import { logUnlessGone, Problem } from "../../api/problem.ts";
import { armAlarm, Facts, FACTS_TABLE, migrate, wipe } from "../storage.ts";
import { Deliveries, DELIVERIES_TABLE, waitAfter, type DueMessage, type Message } from "./deliveries.ts";
import { send } from "./send.ts";

interface Receiver {
  url: string;
  secret: string;
  /** Earlier secrets, which also sign until their time is up. */
  retiring: { secret: string; until: number }[];
  disabled: boolean;
}

const MIGRATIONS = [FACTS_TABLE + DELIVERIES_TABLE];
const MOST_AT_ONCE = 4;
const MOST_RETIRING = 4;
/** While deliveries are under way, the alarm stands this far off, to take them up again after a crash. */
const WATCHDOG_MS = 2000;

const newSecret = (): string => `whsec_${crypto.getRandomValues(new Uint8Array(32)).toBase64()}`;

export function noWebhook(): Problem {
  return new Problem(404, "There is no such webhook in this bank.");
}

/** One receiver's secrets and deliveries. Each receiver has an object to itself, so that a slow one delays no other. */
export class Webhook extends DurableObject<Env> {
  private readonly facts = new Facts<{ receiver: Receiver }>(this.ctx.storage.sql);
  private readonly deliveries = new Deliveries(this.ctx.storage.sql);
  private readonly busy = new Set<string>();
  /** A `Retry-After` holds back every delivery, not only the one that got it. */
  private pausedUntil = 0;

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    migrate(ctx.storage, MIGRATIONS);
    // An alarm that keeps failing, as on a full disk, is dropped. Any call then sets it again.
    if (this.deliveries.next([])) armAlarm(ctx.storage, Date.now() + WATCHDOG_MS).catch(console.error);
  }

  /** Gives the secret. */
  open(url: string): string {
    const secret = newSecret();
    this.facts.set("receiver", { url, secret, retiring: [], disabled: false });
    return secret;
  }

  async enqueue(messages: Message[]): Promise<void> {
    const receiver = this.facts.get("receiver");
    if (!receiver) return;
    this.deliveries.add(messages, receiver.disabled ? "failed" : "pending", Date.now());
    await this.pump();
  }

  status(): Pick<WebhookView, "disabled" | "deliveries"> {
    return { disabled: this.facts.get("receiver")?.disabled ?? true, deliveries: this.deliveries.counts() };
  }

  log(first: number, limit: number, state?: Delivery["state"]): DeliveryPage {
    return this.deliveries.page(first, limit, state);
  }

  /** Gives the new secret. No earlier one outlasts the overlap. */
  rotate(overlapMs: number): string {
    const receiver = this.receiver();
    const last = Date.now() + overlapMs;
    const retiring = [{ secret: receiver.secret, until: last }, ...receiver.retiring]
      .map(({ secret, until }) => ({ secret, until: Math.min(until, last) }))
      .slice(0, MOST_RETIRING);
    const secret = newSecret();
    this.facts.set("receiver", { ...receiver, secret, retiring });
    return secret;
  }

  async redeliver(ids?: string[]): Promise<number> {
    this.facts.set("receiver", { ...this.receiver(), disabled: false });
    this.pausedUntil = 0;
    const queued = this.deliveries.requeue(ids, Date.now());
    await this.pump();
    return queued;
  }

  async destroy(): Promise<void> {
    await this.ctx.blockConcurrencyWhile(() => wipe(this.ctx, MIGRATIONS));
  }

  override alarm(): Promise<void> {
    return this.pump();
  }

  private receiver(): Receiver {
    const receiver = this.facts.get("receiver");
    if (!receiver) throw noWebhook();
    return receiver;
  }

  /** Starts what is due, and sets the alarm for the rest. A delivery stays pending until its outcome is stored. */
  private async pump(): Promise<void> {
    const now = Date.now();
    let later = Infinity;
    while (this.busy.size < MOST_AT_ONCE) {
      const next = this.deliveries.next(this.busy);
      later = Math.max(next?.due ?? Infinity, this.pausedUntil);
      if (!next || later > now) break;
      later = Infinity;
      this.busy.add(next.id);
      this.deliver(next).catch(logUnlessGone);
    }
    const at = Math.min(later, this.busy.size > 0 ? now + WATCHDOG_MS : Infinity);
    if (at < Infinity) await armAlarm(this.ctx.storage, at);
  }

  private async deliver(message: DueMessage): Promise<void> {
    try {
      await giveWay();
      const { url, secret, retiring } = this.receiver();
      const others = retiring.filter(({ until }) => until > Date.now()).map((old) => old.secret);
      const { attempt, retryAfterMs } = await send(url, [secret, ...others], message);
      const receiver = this.facts.get("receiver");
      if (!receiver) return;
      const delivered = attempt.status !== null && attempt.status >= 200 && attempt.status < 300;
      if (!delivered) this.pausedUntil = Math.max(this.pausedUntil, Date.now() + retryAfterMs);
      const wait = delivered ? null : waitAfter(message.failures + 1, retryAfterMs, Math.random());
      const state = delivered ? "delivered" : wait === null ? "failed" : "pending";
      this.deliveries.record(message, attempt, state, wait && Date.now() + wait);
      if (attempt.status === 410) this.facts.set("receiver", { ...receiver, disabled: true });
      if (attempt.status === 410 || receiver.disabled) this.deliveries.failPending();
    } finally {
      this.busy.delete(message.id);
    }
    await this.pump();
  }
}
