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

export const bankViewSchema = z.object({
  bank: z.string(),
  ...settingsSchema.shape,
  items: z.int(),
  learners: z.int(),
  responses: z.int().describe("Responses accepted"),
  pending: z.int().describe("Responses not yet in the estimates"),
  learned: learnedSchema.describe("Bank-wide quantities, learned from this bank's data"),
  recalibration: recalibrationSchema.nullable().describe("The latest"),
});

export const bankListSchema = z.object({
  banks: z.array(z.object({ bank: z.string() })),
  scope: z.enum(["admin", "write", "read"]).describe("What this key may do"),
});

export type BankList = z.infer<typeof bankListSchema>;
export type BankView = z.infer<typeof bankViewSchema>;
export type RecalibrationView = z.infer<typeof recalibrationSchema>;
