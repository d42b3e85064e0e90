import * as z from "zod";
import { FLAG_KINDS } from "../records/flag-kinds.ts";
import { beliefSchema, idSchema } from "../records/fields.ts";
import { itemViewSchema } from "./items.ts";

const SORTS = ["added", "id", "difficulty", "sd", "discrimination", "responses"] as const;
const STATUSES = ["flagged", ...FLAG_KINDS, "retired", "unsubmitted"] as const;

const gapSchema = z.object({
  from: z.number(),
  to: z.number().describe("With `from`, the difficulties that these learners need"),
  learners: z.number().describe("Their share of the learners"),
});

export const overviewQuerySchema = z.object({ topic: idSchema.optional() });

const coverageSchema = z.object({
  total: z.int().describe("Items that are not retired"),
  items: z.array(z.int()).describe("Those on the scale, by difficulty"),
  unknown: z.int().describe("Those that are not on the scale yet, having no response and no prior"),
  gaps: z.array(gapSchema),
  short: z
    .number()
    .nullable()
    .describe("The share of learners in a gap. Null until learners and items are on the scale"),
});

/** GET /v1/banks/{bank}/overview. Items and gaps are those of the topic, if one is given. */
export const overviewSchema = coverageSchema.extend({
  scale: z.object({ from: z.number(), step: z.number() }).describe("Of the counts. The end bins take all beyond them"),
  learners: z.array(z.int()).describe("By ability: the latest 2,000 or so that have answered"),
  enough: z.int().describe("How many items a learner should have near the difficulty that suits them"),
  topics: z.array(coverageSchema.extend({ topic: z.string() })).describe("Every topic, the worst served first"),
  statuses: z.record(z.enum(STATUSES), z.int()).describe("Retired items do not count as flagged"),
});

export const searchQuerySchema = z.object({
  q: z.string().max(200).default("").describe("Words that must all be in the id, passage, stem, options or topics"),
  topic: idSchema.optional(),
  status: z.enum(STATUSES).optional(),
  sort: z.enum(SORTS).default("added"),
  order: z.enum(["asc", "desc"]).default("asc"),
  offset: z.coerce.number().int().min(0).default(0),
  limit: z.coerce.number().int().min(1).max(200).default(50),
});

const itemRowSchema = itemViewSchema
  .pick({
    id: true,
    topics: true,
    retired: true,
    submitted: true,
    difficulty: true,
    discrimination: true,
    responses: true,
    level: true,
    flags: true,
  })
  .extend({ text: z.string().describe("The start of the stem, or else of the passage") });

/** GET /v1/banks/{bank}/search */
export const searchPageSchema = z.object({ total: z.int(), items: z.array(itemRowSchema) });

/** GET /v1/banks/{bank}/items/{id}/history */
export const historySchema = z.object({
  progress: z.number().describe("The share of the bank's log that has been read. Below 1, ask again"),
  beliefs: z
    .array(beliefSchema.extend({ responses: z.int() }))
    .describe("The difficulty after so many responses, from today's prior and on today's scale"),
  success: z
    .array(z.object({ ability: z.number(), responses: z.number(), observed: z.number(), expected: z.number() }))
    .describe("For groups of learners, by what was believed of them before they answered"),
  times: z.array(z.object({ from_ms: z.number(), to_ms: z.number(), right: z.int(), wrong: z.int() })),
});

export type Status = (typeof STATUSES)[number];
export type Coverage = z.infer<typeof coverageSchema>;
export type Overview = z.infer<typeof overviewSchema>;
export type SearchQuery = z.infer<typeof searchQuerySchema>;
export type ItemRow = z.infer<typeof itemRowSchema>;
export type SearchPage = z.infer<typeof searchPageSchema>;
export type ItemHistory = z.infer<typeof historySchema>;
