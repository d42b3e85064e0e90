import * as z from "zod";
import { beliefSchema, idSchema } from "../records/fields.ts";
import { LIMITS } from "../records/limits.ts";
import { TOPIC_STATES } from "../records/mastery.ts";
import { timeSchema } from "../records/response.ts";
import { cursorSchema, pageQuerySchema } from "./page.ts";

const topicSchema = z.object({
  topic: z.string(),
  ability: beliefSchema,
  p_correct: z.number().describe("The chance on an unseen item of the topic"),
  p_mastered: z.number().describe("The probability that this chance is at least the bank's `mastery.success`"),
  state: z.enum(TOPIC_STATES).describe("due: it was mastered, and has faded"),
  responses: z.int(),
  last_at: z.string().nullable(),
});

const learnerSummarySchema = z.object({
  learner: z.string(),
  ability: beliefSchema,
  responses: z.int(),
  last_at: z.string().nullable(),
  topics: z.array(topicSchema).optional(),
});
export const learnerViewSchema = learnerSummarySchema.extend({
  topics: z.array(topicSchema),
  next_review_at: z.string().nullable().describe("When the first mastered topic falls due"),
  cohorts: z.array(z.string()),
  sessions: z.array(z.string()),
});

export const momentQuerySchema = z.object({
  at: timeSchema.optional().describe("The time to reason from. By default, now"),
});
export const learnerQuerySchema = momentQuerySchema.extend({
  cursor: pageQuerySchema.shape.cursor,
  limit: pageQuerySchema.shape.limit.unwrap().optional().describe("By default 100, or 1000 with `cohort` or `topics`"),
  cohort: idSchema.optional(),
  topics: z.stringbool().optional().describe("Include each learner's topics"),
});

export const learnerPatchSchema = z.strictObject({ cohorts: z.array(idSchema).max(LIMITS.cohortsPerLearner) });
export const cohortListSchema = z.object({ cohorts: z.array(z.object({ cohort: z.string(), learners: z.int() })) });

export const learnerHistorySchema = z.object({
  learner: z.string(),
  history: z.array(
    z.object({
      at: z.string().nullable(),
      responses: z.int(),
      ability: beliefSchema,
      mastered: z.int().describe("How many topics stood mastered"),
      topics: z
        .array(topicSchema.pick({ topic: true, p_correct: true, p_mastered: true, state: true }))
        .describe("Those practised since the point before"),
    }),
  ),
});

export const predictRequestSchema = z.strictObject({
  pairs: z.array(z.object({ learner: idSchema, item: idSchema })).max(LIMITS.candidates),
  at: momentQuerySchema.shape.at,
});
export const predictionsSchema = z.object({ predictions: z.array(z.object({ p_correct: z.number() })) });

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
export type LearnerStart = z.infer<typeof learnerStartSchema>;
export type TopicView = z.infer<typeof topicSchema>;
export type LearnerQuery = z.infer<typeof learnerQuerySchema>;
export type LearnerHistory = z.infer<typeof learnerHistorySchema>;
export type CohortList = z.infer<typeof cohortListSchema>;
export type Pair = z.infer<typeof predictRequestSchema>["pairs"][number];
export type Predictions = z.infer<typeof predictionsSchema>;
