import file from "../../../models/starter-predictor.json" with { type: "json" };
import { predictorSchema, type Predictor } from "./model.ts";

/** The predictor that needs no training. It reads any model's traces, and predicts levels with a wide sd. */
export const STARTER: Predictor = predictorSchema.parse(file);
