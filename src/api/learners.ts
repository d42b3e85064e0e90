import * as z from "zod";
import { idSchema } from "../records/id.ts";
import { beliefSchema } from "../records/belief.ts";
import { cursorSchema } from "./page.ts";

export const learnerSummarySchema = z.object({ learner: z.string(), ability: beliefSchema, responses: z.int() });
export const learnerViewSchema = learnerSummarySchema.extend({
  topics: z.array(z.object({ topic: z.string(), ability: beliefSchema })),
  sessions: z.array(z.string()),
});
export const learnerPageSchema = z.object({ learners: z.array(learnerSummarySchema), cursor: cursorSchema });

export const learnerStartSchema = z.object({
  learner: idSchema,
  ability: z.object({ mean: z.number().min(-20).max(20), sd: z.number().min(0.001).max(10) }),
});
export const learnersStartedSchema = z.object({ created: z.int(), unchanged: z.int() });

export const sessionViewSchema = z.object({
  learner: z.string(),
  session: z.string(),
  items: z.array(
    z.object({
      id: z.string(),
      parameters: z.object({ a: z.number(), b: z.number(), c: z.number() }).describe("Pinned when it was served"),
      score: z.number().nullable().describe("Null if unanswered or voided; such an item is not scored"),
      answer: z.string().optional(),
      explore: z.boolean(),
      voided: z.boolean(),
    }),
  ),
  score: z.number().describe("The EAP of the scored items under a standard normal prior"),
  standard_error: z.number(),
  ability: beliefSchema.describe("The score and its standard error, as `next` gives them"),
  done: z.boolean(),
  reason: z.string().optional(),
  decision: z.enum(["pass", "fail"]).nullable(),
});

export type LearnerSummary = z.infer<typeof learnerSummarySchema>;
export type LearnerView = z.infer<typeof learnerViewSchema>;
export type LearnerPage = z.infer<typeof learnerPageSchema>;
export type LearnerStart = z.infer<typeof learnerStartSchema>;
export type SessionView = z.infer<typeof sessionViewSchema>;
