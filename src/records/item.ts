import * as z from "zod";
import { FLAG_KINDS } from "./flag-kinds.ts";
import { idSchema } from "./fields.ts";
import { LIMITS } from "./limits.ts";

const text = z.string().max(LIMITS.textLength);

function within(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return (
    levels > 0 && (Array.isArray(value) ? value : Object.values(value)).every((inner) => within(inner, levels - 1))
  );
}

const traceSchema = z.object({
  model: z.string().max(LIMITS.idLength).optional(),
  profile: z.string().max(LIMITS.idLength).optional().describe("direct, weak, medium or strong"),
  text: z.string().max(LIMITS.traceLength).describe("What the model wrote, with any inline thinking"),
  reasoning: z.string().max(LIMITS.traceLength).optional().describe("Its thinking, where that came separately"),
  truncated: z.boolean().optional().describe("Whether it was cut off at a token limit"),
  tokens: z.int().min(0).optional(),
});

export const parametersSchema = z
  .object({
    a: z.number().min(0.01).max(20).optional().describe("Discrimination"),
    b: z.number().min(-100).max(100).optional().describe("Difficulty, in logits. Only `c` can be given without it"),
    c: z.number().min(0).max(0.95).optional().describe("Guessing"),
    sd: z.number().min(0.001).max(100).optional().describe("Uncertainty of b. Without it the parameters stay fixed"),
  })
  .refine(({ a, b, c, sd }) => b !== undefined || (c !== undefined && a === undefined && sd === undefined), {
    path: ["b"],
    error: "is missing. Give the item's difficulty, or give c alone",
  })
  .describe("An existing calibration on the logistic metric (D = 1)");

const ratingSchema = z.object({
  by: idSchema.describe("The model or person who gave it"),
  value: z.number().min(-1e9).max(1e9).describe("On any scale that this rater keeps to. Higher is harder"),
});

export const levelSchema = z.enum(["easy", "medium", "hard"]);

/** An item as submitted. */
export const itemSchema = z.object({
  id: idSchema,
  passage: text.optional(),
  stem: text.optional(),
  options: z
    .array(z.object({ key: idSchema, text }))
    .max(LIMITS.options)
    .optional(),
  answer: z.string().max(LIMITS.answerLength).optional().describe("The right option's key, or the right text"),
  also_accept: z.array(z.string().max(LIMITS.answerLength)).max(100).optional().describe("Other right answers"),
  case_sensitive: z.boolean().optional().describe("Whether a typed answer must have the key's letter case"),
  tolerance: z.number().min(0).optional().describe("How far a typed number may lie from the key"),
  topics: z.array(idSchema).max(LIMITS.topicsPerItem).optional(),
  group: idSchema.optional().describe("Items that give each other away, and are kept apart"),
  family: idSchema.optional().describe("Variants of one template, which share what is known of their difficulty"),
  set: idSchema.optional().describe("Items that are served together, such as a passage's questions"),
  step: z.number().min(-1e9).max(1e9).optional().describe("The item's place in its set. The lowest comes first"),
  label: z
    .union([levelSchema, z.number().min(-1e9).max(1e9)])
    .optional()
    .describe("An outside rating. A higher number is harder"),
  facility: z.number().min(0).max(1).optional().describe("An outside share correct"),
  parameters: parametersSchema.optional(),
  ratings: z
    .array(ratingSchema)
    .max(LIMITS.ratings)
    .optional()
    .describe("Opinions of its difficulty. They are features of the predictor, and `label` stays its target"),
  traces: z.array(traceSchema).max(LIMITS.traces).optional(),
  metadata: z
    .record(z.string(), z.unknown())
    .refine(
      (metadata) => within(metadata, LIMITS.metadataLevels),
      `must nest at most ${LIMITS.metadataLevels} levels deep`,
    )
    .optional(),
  dismissed: z
    .array(z.enum(FLAG_KINDS))
    .max(FLAG_KINDS.length)
    .optional()
    .describe("Kinds of flag that an author has looked at, which are not shown. Correcting the key clears them"),
  retired: z.boolean().optional().describe("A retired item keeps its estimate and is never served"),
});

export type Item = z.infer<typeof itemSchema>;
/** Given parameters that have a difficulty. */
export type Calibration = NonNullable<Item["parameters"]> & { b: number };
export type Trace = z.infer<typeof traceSchema>;
export type Rating = z.infer<typeof ratingSchema>;
export type Level = z.infer<typeof levelSchema>;
