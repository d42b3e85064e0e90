/** What the routes say of a bank's predictor, and of one item's prior. */
import * as z from "zod";
import { predictorKindSchema } from "../api/scoring.ts";
import { beliefSchema } from "../records/fields.ts";
import { EPISODES } from "./episodes/episode.ts";

const skillSchema = z.object({
  items: z.int(),
  r2: z.number().describe("Against the measurements, whose own error keeps it below 1"),
  rmse: z.number().describe("In logits"),
  spearman: z.number().nullable(),
  coverage: z.number().nullable().describe("The share of measurements inside their 90% intervals"),
  points: z
    .array(z.object({ id: z.string(), predicted: beliefSchema, measured: beliefSchema }))
    .describe("`measured` holds no prediction: it is from responses, given parameters or, failing those, a rating"),
});

const trainingSchema = z.object({
  finished_at: z.string(),
  measured: z.int().describe("Items whose target came from responses or given parameters"),
  labelled: z.int().describe("Items whose target came from a label or a facility"),
  promoted: z.boolean(),
  detail: z.string().describe("What was decided, and why"),
});

/** GET /v1/banks/{bank}/predictor */
export const predictorViewSchema = z.object({
  kind: predictorKindSchema.nullable().describe("The predictor in use. Null where none has skill in this bank"),
  validated: z.boolean().describe("Whether it beat the mean on this bank's held-out items"),
  uploaded: z.boolean().describe("Whether the bank holds an uploaded model"),
  state: z.enum(["idle", "training", "refreshing"]).describe("refreshing: the priors are being brought up to date"),
  training: trainingSchema.nullable().describe("The latest"),
  worth_responses: z.number().nullable().describe("How many responses narrow an estimate as much as a prior does"),
  held_out: skillSchema.nullable().describe("The predictor in use, on items that it was not fitted to"),
  before_responses: skillSchema.nullable().describe("Priors as they stood before anyone had answered the item"),
});

export type Skill = z.infer<typeof skillSchema>;
export type TrainingView = z.infer<typeof trainingSchema>;
export type PredictorView = z.infer<typeof predictorViewSchema>;

const episode = z.enum(EPISODES);
const shares = z.record(episode, z.number()).describe("Each episode's share of the tokens");

/** GET /v1/banks/{bank}/items/{id}/explanation */
export const explanationSchema = z.object({
  id: z.string(),
  prior: beliefSchema,
  baseline: z.number().describe("The bank's mean difficulty. With the contributions it adds up to the prior's mean"),
  contributions: z
    .array(z.object({ group: z.string(), effect: z.number().describe("In logits. Above zero is harder") }))
    .describe("Largest first"),
  episodes: shares.nullable().describe("Averaged over the traces. Null without any"),
  traces: z.array(
    z.object({
      model: z.string().optional(),
      profile: z.string().optional(),
      truncated: z.boolean(),
      option: z.string().nullable().describe("The option that the solver chose"),
      correct: z.boolean().nullable().describe("Whether its answer matches the key"),
      episodes: shares,
      trajectory: z.array(z.object({ episode, sentences: z.int() })).describe("Runs of one episode, in order"),
      sentences: z.array(z.object({ text: z.string(), part: z.enum(["think", "answer"]), episode })),
    }),
  ),
  help: z.array(z.string()).describe("What would give a better prior"),
});

export type Explanation = z.infer<typeof explanationSchema>;
