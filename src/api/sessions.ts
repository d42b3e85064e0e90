import * as z from "zod";
import { beliefSchema, idSchema } from "../records/fields.ts";
import { cursorSchema, pageQuerySchema } from "./page.ts";

const sessionSummarySchema = z.object({
  learner: z.string(),
  session: z.string(),
  score: z.number().nullable().describe("Null until the test has a scored answer"),
  standard_error: z.number().nullable(),
  decision: z.enum(["pass", "fail"]).nullable(),
  cut: z.number().optional().describe("The cut score that the test ended with"),
  length: z.int().describe("The items answered, with pretest items"),
  done: z.boolean(),
  reason: z.string().optional().describe("Why it ended. Only with `cut` does the decision have the stated confidence"),
  started_at: z.string().optional(),
});

export const sessionQuerySchema = pageQuerySchema.extend({
  session: idSchema.optional().describe("Only the tests of this name"),
});
export const sessionPageSchema = z.object({ sessions: z.array(sessionSummarySchema), cursor: cursorSchema });

export const sessionViewSchema = sessionSummarySchema.extend({
  items: z.array(
    z.object({
      id: z.string(),
      parameters: z.object({ a: z.number(), b: z.number(), c: z.number() }).describe("Pinned when it was served"),
      weight: z
        .number()
        .optional()
        .describe("For an item of several marks: how many right-or-wrong answers it is worth"),
      score: z.number().nullable().describe("Null if unanswered or voided; such an item adds nothing to the score"),
      answer: z.string().optional(),
      scored: z.boolean().describe("False for a pretest item, whose answer is no part of the score"),
      explore: z.boolean(),
      voided: z.boolean(),
    }),
  ),
  prior: beliefSchema.describe("The score's normal prior, pinned when the test began"),
  score: z.number().describe("The EAP of the scored items under the prior"),
  standard_error: z.number(),
  ability: beliefSchema.describe("The score and its standard error, as `next` gives them"),
});

export type SessionSummary = z.infer<typeof sessionSummarySchema>;
export type SessionView = z.infer<typeof sessionViewSchema>;
