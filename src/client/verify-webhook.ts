import { Webhook } from "standardwebhooks";
import type { WebhookEvent } from "../api/webhooks.ts";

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
