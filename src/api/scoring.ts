import * as z from "zod";
import { idSchema } from "../records/fields.ts";
import { LIMITS } from "../records/limits.ts";

/**
 * `queued`: to be read by the inference Worker. `solving`: a trace is being written, or is next in line.
 * `waiting`: for tomorrow's tokens, or for an endpoint that did not answer.
 */
export const JOB_STATES = ["queued", "solving", "waiting", "scored", "failed"] as const;

export const predictorKindSchema = z.enum(["starter", "uploaded", "bank"]);

/** How an item's scoring job stands. Part of every item that is read back. */
export const itemScoringSchema = z.object({
  state: z.enum([...JOB_STATES, "skipped"]).describe("skipped: the item has no text, traces or rating to score"),
  tokens: z.int().describe("Reasoning tokens spent on this item"),
  traces: z.int().describe("How many traces the prior rests on, supplied or bought"),
  from: z.array(z.enum([...predictorKindSchema.options, "label", "facility"])).describe("What the prior came from"),
  detail: z.string().optional().describe("Why it waits or failed"),
  help: z.array(z.string()).describe("What would give a better prior"),
  scored_at: z.string().optional(),
});

/** GET /v1/banks/{bank}/scoring */
export const bankScoringSchema = z.object({
  jobs: z.record(z.enum(JOB_STATES), z.int()),
  tokens: z.object({ today: z.int(), daily_budget: z.int(), total: z.int() }),
  inference: z
    .object({
      models: z.array(z.string()).describe("The reasoning models. Empty where no endpoint is configured"),
      embeddings: z.boolean().describe("Whether MiniLM is available"),
    })
    .nullable()
    .describe("As the inference Worker last said. Null before the first job"),
  detail: z.string().optional().describe("What is holding the jobs up"),
});

/** POST /v1/banks/{bank}/scoring */
export const rescoreSchema = z.strictObject({
  items: z.union([z.enum(["failed", "all"]), z.array(idSchema).max(LIMITS.batch)]).default("failed"),
});
export const rescoredSchema = z.object({ queued: z.int() });

export type JobState = (typeof JOB_STATES)[number];
export type ItemScoring = z.infer<typeof itemScoringSchema>;
export type BankScoring = z.infer<typeof bankScoringSchema>;
export type Rescore = z.infer<typeof rescoreSchema>["items"];
