import * as z from "zod";
import { idSchema } from "./fields.ts";
import { itemSchema } from "./item.ts";
import { LIMITS } from "./limits.ts";

const marks = z.number().min(-1e6).max(1e6);
const TIME_FORM = "must be a time such as 2027-01-02T10:00:00Z";
const SCORE_RANGE = "must be from 0 to 1; for other ranges send marks with max_marks";

export const timeSchema = z.iso.datetime({ offset: true, error: TIME_FORM }).max(64, TIME_FORM);

/** The fields of one response. `outcomeFault` checks that they hold an outcome. */
export const responseSchema = z.object({
  id: idSchema.optional().describe("The event's id. With learner and item it identifies the response"),
  learner: idSchema,
  item: idSchema,
  score: z.number().min(0, SCORE_RANGE).max(1, SCORE_RANGE).optional(),
  correct: z.boolean().optional(),
  marks: marks.optional(),
  max_marks: marks.positive().optional(),
  min_marks: marks.max(0).optional().describe("The marks for a wrong answer, under negative marking"),
  answer: z
    .string()
    .max(LIMITS.answerLength)
    .optional()
    .describe("Graded against the key if there is no other outcome"),
  omitted: z.boolean().optional(),
  time_ms: z.number().optional().describe("Time taken. Zero or less counts as unknown"),
  at: timeSchema.optional(),
  hints: z.int().min(0).max(1e6).optional().describe("How many hints the learner saw before this answer"),
  attempt: z.int().min(0).max(1e6).optional().describe("Which try this is. The first is 1"),
  variant: idSchema.optional().describe("Which version of a template item was shown"),
  metadata: itemSchema.shape.metadata
    .unwrap()
    .pipe(
      z
        .record(z.string(), z.unknown())
        .refine(
          (metadata) => JSON.stringify(metadata).length <= LIMITS.responseMetadata,
          `must be at most ${LIMITS.responseMetadata} characters as JSON`,
        ),
    )
    .optional()
    .describe("Kept and exported, and never read"),
  topic: idSchema.optional().describe("Becomes the topic of an item that the bank has not seen"),
  session: idSchema.optional().describe("The test that this response belongs to"),
  cohort: idSchema.optional().describe("The learner's class, year or country. Each cohort has its own mean ability"),
  graded_by_key: z
    .boolean()
    .optional()
    .describe("As read back: the score is Itemwise's grade of the answer. A bank that has the key grades it afresh"),
  void: z.boolean().optional().describe("As read back: the response no longer counts. No bank takes it"),
});

export type LearnerResponse = z.infer<typeof responseSchema>;
