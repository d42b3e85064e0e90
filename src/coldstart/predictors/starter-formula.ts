/** The starter predictor's formulas: a few coefficients on a trace's effort, which read any model's traces. */
import * as z from "zod";
import { EPISODES } from "../episodes/episode.ts";
import type { TraceFeatures } from "../features/item-features.ts";
import { tokenCount } from "../features/process.ts";
import { LOG_CHARACTERS } from "../features/surface.ts";
import { linearSchema } from "./linear.ts";
import { standardise } from "./design.ts";

const WORKING = [EPISODES.indexOf("analyze"), EPISODES.indexOf("implement")];

/** The logs of a trace's tokens and characters, and of the tokens spent analysing and implementing. */
export function effortRow(trace: TraceFeatures): Float32Array {
  const working = WORKING.map((episode) => Math.log1p(trace.effort[episode]));
  return Float32Array.of(Math.log1p(tokenCount(trace)), trace.style[LOG_CHARACTERS], ...working);
}

const formulaSchema = linearSchema.refine(({ scaling }) => scaling.mean.length === 2 + WORKING.length, "wrong width");

/** Thinking aloud takes ten times the tokens of a bare solution, so each has its own formula. */
export const formulasSchema = z.object({ thinking: formulaSchema, solution: formulaSchema });
export type Formulas = z.infer<typeof formulasSchema>;

/** How far a trace moves the prediction from the middle of the scale, in sds of difficulty. */
export function effortEffects(formulas: Formulas, trace: TraceFeatures): { length: number; episodes: number } {
  const { scaling, weights } = trace.think > 0 ? formulas.thinking : formulas.solution;
  const [tokens, characters, ...episodes] = standardise(effortRow(trace), scaling).map(
    (score, at) => score * weights[0][at],
  );
  return { length: tokens + characters, episodes: episodes.reduce((sum, effect) => sum + effect) };
}
