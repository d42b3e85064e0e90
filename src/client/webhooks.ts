import { Webhook } from "standardwebhooks";
import type {
  Delivery,
  DeliveryPage,
  NewWebhook,
  WebhookEvent,
  WebhookInfo,
  WebhookSecret,
  WebhookView,
} from "../api/webhooks.ts";
import type { Transport } from "./transport.ts";

/** One bank's webhooks. Every call needs the admin key. */
export class WebhooksClient {
  constructor(
    private readonly transport: Transport,
    private readonly path: string,
  ) {}

  /** It is not tried again, as a lost reply would leave a secret that nobody has seen. */
  add(webhook: NewWebhook): Promise<WebhookInfo & WebhookSecret> {
    return this.transport.send("POST", this.path, webhook, false);
  }

  async list(): Promise<WebhookView[]> {
    return (await this.transport.send<{ webhooks: WebhookView[] }>("GET", this.path)).webhooks;
  }

  remove(id: string): Promise<void> {
    return this.transport.remove(this.pathOf(id));
  }

  /** Makes a new secret. The old one also signs for a day, or for `overlap_seconds`. */
  rotate(id: string, rotation: { overlap_seconds?: number } = {}): Promise<WebhookSecret> {
    return this.transport.send("POST", `${this.pathOf(id)}/rotate`, rotation, false);
  }

  /** The delivery log, newest first. */
  async *deliveries(id: string, state?: Delivery["state"]): AsyncGenerator<Delivery> {
    const path = `${this.pathOf(id)}/deliveries?limit=1000${state ? `&state=${state}` : ""}`;
    for (let cursor: string | null = ""; cursor !== null;) {
      const page: DeliveryPage = await this.transport.send("GET", `${path}&cursor=${cursor}`);
      yield* page.deliveries;
      cursor = page.cursor;
    }
  }

  /** Sends these deliveries again, or all that are undelivered, and says how many. */
  async redeliver(id: string, deliveries?: string[]): Promise<number> {
    return (await this.transport.send<{ queued: number }>("POST", `${this.pathOf(id)}/redeliver`, { deliveries }))
      .queued;
  }

  private pathOf(id: string): string {
    return `${this.path}/${encodeURIComponent(id)}`;
  }
}

/**
 * The event in a delivery. `body` must be as it arrived, not parsed and written again. Throws unless the delivery was
 * signed with `secret` within the last five minutes.
 */
export function verifyWebhook(
  secret: string,
  body: string | Uint8Array,
  headers: Headers | Record<string, string | string[] | undefined>,
): WebhookEvent {
  const entries = typeof headers.entries === "function" ? [...headers.entries()] : Object.entries(headers);
  return new Webhook(secret).verify(body, Object.fromEntries(entries) as Record<string, string>) as WebhookEvent;
}
