import * as z from "zod";
import { EPISODES } from "../episodes/episode.ts";
import { beliefSchema } from "../../records/fields.ts";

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
