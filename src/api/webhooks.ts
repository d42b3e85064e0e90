import * as z from "zod";
import type { ItemView } from "./items.ts";
import { cursorSchema } from "./page.ts";

export const EVENT_TYPES = ["item.scored", "item.calibrated", "item.flagged", "item.failed"] as const;

const eventTypeSchema = z.enum(EVENT_TYPES);
export const deliveryStateSchema = z.enum(["pending", "delivered", "failed"]);

function isReceiver(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, username, password } = new URL(text);
  return /^https?:$/.test(protocol) && username + password === "";
}

export const newWebhookSchema = z.strictObject({
  url: z.string().max(2000).refine(isReceiver, "must be an http or https address, with no user name or password"),
  events: z.array(eventTypeSchema).min(1).max(16).optional().describe("All of them if left out"),
});

export const webhookSchema = z.object({
  id: z.string(),
  url: z.string(),
  events: z.array(eventTypeSchema),
  created_at: z.string(),
});

export const webhookSecretSchema = z.object({ id: z.string(), secret: z.string().describe("Shown only now") });

export const webhookViewSchema = webhookSchema.extend({
  disabled: z.boolean().describe("The receiver answered 410 Gone. A redelivery enables it again"),
  deliveries: z.record(deliveryStateSchema, z.int()),
});

export const rotationSchema = z.strictObject({
  overlap_seconds: z.int().min(0).max(604_800).default(86_400).describe("How long the old secret also signs"),
});

const deliverySchema = z.object({
  id: z.string().describe("The webhook-id header, which is the same on every attempt"),
  type: eventTypeSchema,
  item: z.string(),
  state: deliveryStateSchema,
  created_at: z.string(),
  next_attempt_at: z.string().nullable(),
  attempts: z.array(
    z.object({ at: z.string(), ms: z.number(), status: z.int().nullable(), detail: z.string().optional() }),
  ),
});

export const deliveryPageSchema = z.object({ deliveries: z.array(deliverySchema), cursor: cursorSchema });

export const redeliverySchema = z.strictObject({
  deliveries: z.array(z.string().max(100)).max(1000).optional().describe("All that are undelivered if left out"),
});

export type EventType = (typeof EVENT_TYPES)[number];
export type NewWebhook = z.infer<typeof newWebhookSchema>;
export type WebhookInfo = z.infer<typeof webhookSchema>;
export type WebhookSecret = z.infer<typeof webhookSecretSchema>;
export type WebhookView = z.infer<typeof webhookViewSchema>;
export type Delivery = z.infer<typeof deliverySchema>;
export type DeliveryPage = z.infer<typeof deliveryPageSchema>;

/** The body of a delivery. `data` is the item as it stood then, without its traces. */
export interface WebhookEvent {
  type: EventType;
  timestamp: string;
  bank: string;
  data: ItemView;
}
