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

export const mergeSchema = z.strictObject({ from: idSchema.describe("The id that is given up") });
export const mergedSchema = learnerViewSchema.extend({
  moved: z.int().describe("Responses that came from the other id"),
  duplicates: z.int().describe("Responses that were stored under both, and now count once"),
});

export type Merged = z.infer<typeof mergedSchema>;
export type LearnerSummary = z.infer<typeof learnerSummarySchema>;
export type LearnerView = z.infer<typeof learnerViewSchema>;
export type LearnerPage = z.infer<typeof learnerPageSchema>;
export type LearnerStart = z.infer<typeof learnerStartSchema>;
