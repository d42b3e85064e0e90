import * as z from "zod";
import { responseSchema } from "../records/response.ts";
import { cursorSchema } from "./page.ts";

export const receiptSchema = z.object({
  accepted: z.int(),
  duplicates: z.int().describe("Responses that were already stored"),
  rejected: z.array(z.object({ index: z.int(), detail: z.string() })),
});

export const responseCheckSchema = z.object({
  status: z
    .enum(["new", "repeat", "duplicate", "conflict", "refused"])
    .describe("A repeat is new too, but its learner has answered that item before"),
  detail: z.string().optional().describe("Why it would be rejected"),
});

export const responsePageSchema = z.object({ responses: z.array(responseSchema), cursor: cursorSchema });

export type Receipt = z.infer<typeof receiptSchema>;
export type ResponseCheck = z.infer<typeof responseCheckSchema>;
export type ResponsePage = z.infer<typeof responsePageSchema>;
