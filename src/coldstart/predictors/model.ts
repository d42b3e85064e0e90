/** The model file. */
import * as z from "zod";
import { FEATURES_VERSION } from "../features/item-features.ts";
import { fitSchema } from "./grouped/fit.ts";
import { curveSchema } from "./level-curve.ts";
import { recipeSchema } from "./paper/recipe.ts";
import { ratersSchema } from "./raters.ts";
import { familiaritySchema } from "./extrapolation/familiarity.ts";
import { signScalesSchema } from "./extrapolation/shift.ts";
import { stretchesSchema } from "./extrapolation/stretches.ts";
import { boundedSchema } from "./design.ts";
import { solverSchema } from "./solvers.ts";
import { formulasSchema } from "./starter-formula.ts";

export const MODEL_FORMAT = "itemwise-predictor";
export const MODEL_VERSION = 1;

const sdSchema = z.number().positive().max(1e30);
const metricSchema = z.number().nullable();
const pairSchema = z.tuple([boundedSchema, boundedSchema]).refine(([low, high]) => low <= high, "must ascend");

/** How the model does on items with at least `traces` usable traces, with or without an embedding and ratings. */
const conditionSchema = z.object({
  traces: z.int().min(0),
  embedding: z.boolean(),
  rated: z.boolean().default(false),
  /** How many held-out items the figures rest on. */
  items: z.int().min(0),
  sd: sdSchema,
  /** What the squared error grows by when whole topics or periods are held out, and not single items. */
  stretch_variance: z.number().min(0).max(1e60).default(0),
  /** The weights of the fit on text alone and of the fit with traces. Both are 0 where neither beat the mean. */
  text: z.number().min(0).max(1),
  traced: z.number().min(0).max(1),
  curve: curveSchema.default(null),
});
export type Condition = z.infer<typeof conditionSchema>;

const common = {
  format: z.literal(MODEL_FORMAT),
  version: z.literal(MODEL_VERSION, "is another version's. Train the model again"),
  features_version: z.literal(FEATURES_VERSION, "is another version's. Train the model again"),
  /** `levels` are easy 0, medium 1 and hard 2. */
  scale: z.enum(["levels", "numbers"]),
  trained_on: z.object({
    source: z.string().nullable(),
    items: z.int().min(0),
    embeddings: z.int().min(0),
    traces: z.array(z.object({ model: z.string(), profile: z.string(), count: z.int().min(0) })),
  }),
  /** The targets' mean and sd: the prediction where nothing is informative. */
  baseline: z.object({ mean: boundedSchema, sd: sdSchema }),
  /** The lowest and highest target, which predictions stay within. */
  range: pairSchema,
  /** Where easy ends and where hard begins. */
  cuts: pairSchema,
  /** Out of fold. A model that is not `skilled` did not beat the mean, and predicts it. */
  skill: z.object({
    skilled: z.boolean(),
    r2: z.number(),
    rmse: z.number(),
    mae: z.number(),
    spearman: metricSchema,
    accuracy: metricSchema,
    macro_f1: metricSchema,
    coverage: metricSchema,
  }),
  /** By ascending number of traces. */
  conditions: z.array(conditionSchema).max(64),
  raters: ratersSchema,
};
const trained = {
  ...common,
  solvers: z.array(solverSchema).max(64),
  familiarity: familiaritySchema,
  /** What the training items spanned. */
  reach: stretchesSchema.extend({ signs: signScalesSchema }).nullable().default(null),
};

export const predictorSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("grouped"), ...trained, text: fitSchema.nullable(), traced: fitSchema.nullable() }),
  z.object({ kind: z.literal("paper"), ...trained, recipe: recipeSchema }),
  z.object({ kind: z.literal("starter"), ...common, formulas: formulasSchema }),
]);

export type Predictor = z.infer<typeof predictorSchema>;
export type PredictorOf<Kind> = Extract<Predictor, { kind: Kind }>;
export type TrainedPredictor = PredictorOf<"grouped" | "paper">;
