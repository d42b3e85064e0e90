import * as z from "zod";
import { settingsSchema } from "../records/settings.ts";
import { learnedSchema } from "../records/learned.ts";

export const recalibrationSchema = z.object({
  state: z.enum(["running", "done", "failed"]),
  started_at: z.string(),
  finished_at: z.string().optional(),
  responses: z.int().optional().describe("How many responses the fit used"),
  items: z.int().optional().describe("How many items took the fit's estimates"),
  converged: z.boolean().optional(),
  detail: z.string().optional().describe("Why it failed"),
});

const refitSchema = z.object({
  state: z.enum(["idle", "due", "running"]).describe("due: one will begin once the bank has been quiet for a second"),
  unread: z.int().describe("Responses that came after the latest one. The estimates hold them all the same"),
  finished_at: z.string().nullable(),
  failure: z.string().optional().describe("Why the latest one failed. It is tried again when the log has grown"),
});

export const bankViewSchema = z.object({
  bank: z.string(),
  ...settingsSchema.shape,
  items: z.int(),
  learners: z.int(),
  responses: z.int().describe("Responses accepted"),
  pending: z.int().describe("Responses not yet in the estimates"),
  learned: learnedSchema.describe("Bank-wide quantities, learned from this bank's data"),
  scale_held_at: z.string().nullable().describe("When a held scale took hold; null while too few items are measured"),
  refit: refitSchema.describe("The bank refits itself from its log"),
  recalibration: recalibrationSchema.nullable().describe("The latest refit that was asked for"),
});

export const bankListSchema = z.object({
  banks: z.array(z.object({ bank: z.string() })),
  scope: z.enum(["admin", "write", "read"]).describe("What this key may do"),
});

export type BankList = z.infer<typeof bankListSchema>;
export type BankView = z.infer<typeof bankViewSchema>;
export type RefitView = z.infer<typeof refitSchema>;
export type RecalibrationView = z.infer<typeof recalibrationSchema>;
