/** The starter predictor's formulas: a few coefficients on a trace's effort, which read any model's traces. */
import * as z from "zod";
import { EPISODES } from "../episodes/episode.ts";
import { tokenCount, type Process } from "../features/process.ts";
import { linearSchema } from "./linear.ts";
import { standardise } from "./scaling.ts";

const WORKING = [EPISODES.indexOf("analyze"), EPISODES.indexOf("implement")];

/** The logs of a trace's tokens, and of those spent analysing and implementing. */
export function effortRow(trace: Process): Float32Array {
  return Float32Array.from([tokenCount(trace), ...WORKING.map((episode) => trace.effort[episode])], Math.log1p);
}

const formulaSchema = linearSchema.refine(({ scaling }) => scaling.mean.length === 1 + WORKING.length, "wrong width");

/** Thinking aloud takes ten times the tokens of a bare solution, so each has its own formula. */
export const formulasSchema = z.object({ thinking: formulaSchema, solution: formulaSchema });
export type Formulas = z.infer<typeof formulasSchema>;

/** How far a trace moves the prediction from the middle of the scale, in sds of difficulty. */
export function effortEffects(formulas: Formulas, trace: Process): { length: number; episodes: number } {
  const { scaling, weights } = trace.think > 0 ? formulas.thinking : formulas.solution;
  const [length, ...episodes] = standardise(effortRow(trace), scaling).map((score, at) => score * weights[0][at]);
  return { length, episodes: episodes.reduce((sum, effect) => sum + effect) };
}
