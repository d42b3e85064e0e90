/** Solvers differ in how much they write, so a trace is judged against the others of its own model and profile. */
import * as z from "zod";
import { STYLE_WIDTH, type TraceFeatures } from "../features/item-features.ts";
import { episodeShares, lengths, transitions } from "../features/process.ts";
import { fitScaling, scalingSchema, standardise } from "./design.ts";

/** Where each group's columns lie in `traceVector`. */
export const TRACE_COLUMNS = {
  length: [0, 3],
  episodes: [3, 19],
  transitions: [19, 83],
  style: [83, 83 + STYLE_WIDTH],
  agreement: [83 + STYLE_WIDTH, 85 + STYLE_WIDTH],
} as const;

export const solverSchema = z.object({
  model: z.string(),
  /** Null stands for all of the model's profiles together. */
  profile: z.string().nullable(),
  traces: z.int().min(1),
  scaling: scalingSchema.refine(({ mean }) => mean.length === TRACE_COLUMNS.agreement[1], "has the wrong width"),
});
export type Solver = z.infer<typeof solverSchema>;

/** Fewer traces than this say too little about a solver to judge another by. */
const LEAST_TRACES = 10;
const MOST_SOLVERS = 64;

/** "Qwen/Qwen3-32B" and "qwen3-32b" are one model. */
export const modelName = (model: string): string => model.slice(model.lastIndexOf("/") + 1).toLowerCase();

/** Nearly every count of transitions is small, and logarithms would be most of the cost of a trace's vector. */
const SMALL_LOGS = Float64Array.from({ length: 64 }, (_, count) => Math.log1p(count));
const logCount = (count: number): number => (count < SMALL_LOGS.length ? SMALL_LOGS[count] : Math.log1p(count));

/** The paper's 83 with counts on a log scale, then the trace's style and its agreement with the key. */
function traceVector(trace: TraceFeatures): Float32Array {
  const vector = new Float32Array(TRACE_COLUMNS.agreement[1]);
  let column = 0;
  for (const count of lengths(trace)) vector[column++] = logCount(count);
  for (const count of trace.effort) vector[column++] = logCount(count);
  for (const share of episodeShares(trace)) vector[column++] = share;
  for (const count of transitions(trace)) vector[column++] = logCount(count);
  for (const value of trace.style) vector[column++] = value;
  vector[column++] = Number(trace.correct === false);
  vector[column] = Number(!trace.answered);
  return vector;
}

export function fitSolvers(traces: readonly TraceFeatures[]): Solver[] {
  const found = new Map<string, { model: string; profile: string | null; own: Float32Array[] }>();
  for (const trace of traces) {
    if (trace.truncated) continue;
    const [model, vector] = [modelName(trace.model), traceVector(trace)];
    for (const profile of [null, trace.profile]) {
      const key = JSON.stringify([model, profile]);
      if (!found.has(key)) found.set(key, { model, profile, own: [] });
      found.get(key)!.own.push(vector);
    }
  }
  return [...found.values()]
    .filter(({ own }) => own.length >= LEAST_TRACES)
    .sort((a, b) => b.own.length - a.own.length)
    .slice(0, MOST_SOLVERS)
    .map(({ model, profile, own }) => ({
      model,
      profile,
      traces: own.length,
      scaling: fitScaling(own),
    }));
}

const isLong = ({ scaling }: Solver, trace: TraceFeatures): boolean => Math.log1p(lengths(trace)[0]) > scaling.mean[0];

/** One model with thinking on and off is two solvers. A long trace with no thinking part has merely lost its tags. */
function thinksAlike(solver: Solver, trace: TraceFeatures): boolean {
  const [mean, sd] = [solver.scaling.mean[1], solver.scaling.sd[1]];
  return trace.think > 0 ? mean > 0 : mean <= 3 * sd || isLong(solver, trace);
}

export function solverOf(solvers: readonly Solver[], trace: TraceFeatures): Solver | undefined {
  const name = modelName(trace.model);
  const own = solvers.filter(({ model }) => model === name);
  const solver = own.find(({ profile }) => profile === trace.profile) ?? own.find(({ profile }) => profile === null);
  return solver && (trace.truncated || thinksAlike(solver, trace)) ? solver : undefined;
}

/** The trace's z-scores among its solver's. It must be one of `usableTraces`. */
export function traceScores(solvers: readonly Solver[], trace: TraceFeatures): Float64Array {
  return standardise(traceVector(trace), solverOf(solvers, trace)!.scaling);
}

/** The traces of known solvers. One that was cut off counts only if it is already longer than its solver's average. */
export function usableTraces(solvers: readonly Solver[], traces: readonly TraceFeatures[]): TraceFeatures[] {
  return traces.filter((trace) => {
    const solver = solverOf(solvers, trace);
    return solver && (!trace.truncated || isLong(solver, trace));
  });
}
