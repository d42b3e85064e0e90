import * as z from "zod";
import { receiptSchema } from "./responses.ts";

export const eventReceiptSchema = receiptSchema.extend({
  skipped: z
    .array(z.object({ reason: z.string(), count: z.int(), examples: z.array(z.string()) }))
    .describe("Sound events that are no answer to a question"),
});

export type EventReceipt = z.infer<typeof eventReceiptSchema>;
