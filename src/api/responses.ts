import * as z from "zod";
import { idSchema } from "../records/fields.ts";
import { responseSchema } from "../records/response.ts";
import { importQuerySchema } from "./imports.ts";
import { cursorSchema, pageQuerySchema } from "./page.ts";

export const ignoredSchema = z
  .array(z.string())
  .optional()
  .describe("Fields that were sent, and that a response does not have");

export const receiptSchema = z.object({
  accepted: z.int(),
  duplicates: z.int().describe("Responses that were already stored"),
  replaced: z.int().optional().describe("With `replace`: stored responses that took a new outcome"),
  rejected: z.array(z.object({ index: z.int(), detail: z.string() })),
  ignored: ignoredSchema,
});

export const sendingQuerySchema = importQuerySchema.extend({
  replace: z
    .enum(["true", "false"])
    .default("false")
    .describe("Whether a response takes the place of a stored one that has another outcome, or is void"),
});

export const responseQuerySchema = z.strictObject({
  ...pageQuerySchema.shape,
  learner: idSchema.optional().describe("Only this learner's"),
  item: idSchema.optional().describe("Only those to this item"),
});

export const responseNameSchema = responseSchema
  .pick({ learner: true, item: true, id: true, at: true })
  .refine(({ id, at }) => id !== undefined || at !== undefined, {
    path: ["id"],
    error: "it is missing. Give the response's id, or its at if it has none",
  });

export const voidReceiptSchema = z.object({
  voided: z.int(),
  duplicates: z.int().describe("Responses that were already void"),
  rejected: receiptSchema.shape.rejected,
});

export const responseCheckSchema = z.object({
  status: z
    .enum(["new", "repeat", "duplicate", "conflict", "refused"])
    .describe("A repeat is new too, but its learner has answered that item before"),
  detail: z.string().optional().describe("Why it would be rejected"),
});

export const responsePageSchema = z.object({ responses: z.array(responseSchema), cursor: cursorSchema });

export type ResponseName = z.infer<typeof responseNameSchema>;
export type VoidReceipt = z.infer<typeof voidReceiptSchema>;
export type Receipt = z.infer<typeof receiptSchema>;
export type ResponseCheck = z.infer<typeof responseCheckSchema>;

export const eventReceiptSchema = receiptSchema.extend({
  skipped: z
    .array(z.object({ reason: z.string(), count: z.int(), examples: z.array(z.string()) }))
    .describe("Sound events that are no answer to a question"),
});

export type EventReceipt = z.infer<typeof eventReceiptSchema>;
