import * as z from "zod";
import { beliefSchema, idSchema } from "../records/fields.ts";
import { itemSchema } from "../records/item.ts";
import { LIMITS } from "../records/limits.ts";
import { responseSchema, timeSchema } from "../records/response.ts";
import { settingsSchema } from "../records/settings.ts";
import { ignoredSchema } from "./responses.ts";

const ids = z.array(idSchema).max(LIMITS.candidates);

export const nextRequestSchema = z.strictObject({
  learner: idSchema.optional().describe("Required, unless a learner token names one"),
  response: responseSchema.partial({ learner: true }).optional().describe("Recorded before the next item is chosen"),
  session: idSchema
    .optional()
    .describe('The test. A new name starts a retake. By default the latest, at first "default"'),
  count: z.int().min(1).max(LIMITS.count).optional(),
  candidates: ids.optional().describe("Choose among these items alone"),
  exclude: ids.optional(),
  topics: ids.optional().describe("Choose among items with any of these topics"),
  risk: z.enum(["low", "high"]).optional().describe("Prefer items whose efficiency varies little, or much"),
  weak_topics: z.boolean().optional().describe("Favour the learner's weaker topics"),
  at: timeSchema.optional().describe("The time to reason from, and of a response that has none. By default, now"),
  target_success: settingsSchema.shape.target_success.optional().describe("The success rate that this call aims for"),
  content: z.boolean().optional().describe("Include each item's passage, stem and options. Always so for a token"),
});

const itemContentSchema = itemSchema
  .pick({ id: true, passage: true, stem: true, options: true, set: true, step: true })
  .extend({
    multiple: z.boolean().optional().describe("True if the answer is all the options that apply, such as `A,C`"),
  });

/** A learner token's reply has no statistic: no `ability`, and nothing of an item but its content. */
export const nextReplySchema = z.object({
  items: z.array(
    itemContentSchema.extend({
      p_correct: z.number().optional(),
      time_ms: z.number().optional().describe("The time that this learner is expected to take, once known"),
      explore: z.boolean().optional().describe("Whether it was picked in order to measure it"),
    }),
  ),
  ability: beliefSchema.optional(),
  done: z.boolean(),
  reason: z.string().optional().describe("Why there is no next item"),
  next_review_at: z.string().optional().describe("With the reason all_mastered: when the first topic falls due"),
  mastered: z
    .array(z.string())
    .optional()
    .describe("In practice, the topics that this response has just made mastered"),
  ignored: ignoredSchema,
  session: z.string().optional(),
  decision: z.enum(["pass", "fail"]).optional(),
  response: z.object({ duplicate: z.boolean(), score: z.number().optional() }).optional(),
});

export type NextRequest = z.infer<typeof nextRequestSchema>;
export type NextReply = z.infer<typeof nextReplySchema>;
export type ItemContent = z.infer<typeof itemContentSchema>;
