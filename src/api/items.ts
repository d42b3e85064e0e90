import * as z from "zod";
import { itemSchema, levelSchema } from "../records/item.ts";
import { beliefSchema } from "../records/fields.ts";
import { cursorSchema } from "./page.ts";
import { itemScoringSchema } from "./scoring.ts";

const { id: _, ...changeable } = itemSchema.shape;

/** A field that is left out is kept, and one that is null is removed. */
export const itemPatchSchema = z.object(
  Object.fromEntries(Object.entries(changeable).map(([name, field]) => [name, field.nullable()])) as {
    [Name in keyof typeof changeable]: z.ZodNullable<(typeof changeable)[Name]>;
  },
);

const flagSchema = z.object({
  kind: z.string().describe("mis_keyed, low_discrimination, drifted, far_from_prediction or picture"),
  detail: z.string(),
  option: z.string().optional().describe("For mis_keyed: the key of the option that looks right"),
});

/** An item as read back: what was submitted, and what is known of it. */
export const itemViewSchema = itemSchema.extend({
  submitted: z.boolean().describe("False for an item that only responses, or a test's candidates, have named"),
  difficulty: beliefSchema,
  discrimination: z.number(),
  guessing: z.number(),
  responses: z.int(),
  level: levelSchema.nullable().describe("Null while nothing is known"),
  time_ms: z.number().nullable().describe("What an average learner takes"),
  apme: z.object({ mean: z.number(), sd: z.number(), psi: z.number().nullable() }).nullable(),
  prior: beliefSchema.extend({
    source: z.enum(["default", "parameters", "predictor"]),
    validated: z.boolean().describe("Whether it is from a predictor that was tested on this bank's own items"),
  }),
  scoring: itemScoringSchema,
  choices: z.array(z.object({ key: z.string(), count: z.number(), mean_ability: z.number().nullable() })),
  flags: z.array(flagSchema),
});

export const itemPageSchema = z.object({ items: z.array(itemViewSchema), cursor: cursorSchema });
export const itemsSavedSchema = z.object({ created: z.int(), updated: z.int(), unchanged: z.int() });

export type ItemPatch = z.infer<typeof itemPatchSchema>;
export type ItemView = z.infer<typeof itemViewSchema>;
export type ItemPage = z.infer<typeof itemPageSchema>;
export type ItemsSaved = z.infer<typeof itemsSavedSchema>;
