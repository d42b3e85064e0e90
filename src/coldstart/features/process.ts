/** Epi2Diff's process features: the scale of a trace, where its effort goes, and how it moves between episodes. */
import { sum } from "../../maths/statistics.ts";
import { EPISODES } from "../episodes/episode.ts";

export interface Process {
  /** Tokens in the thinking part. */
  think: number;
  /** Tokens in each episode, in the order of `EPISODES`. */
  effort: number[];
  /** Each sentence's episode, as one digit. */
  sequence: string;
}

/** Pairs of episodes as counts (the paper's choice), shares or presence; triples as they come, or without repeats. */
export const TRANSITION_VARIANTS = ["count", "ratio", "unique", "trigram", "trigram-dedup"] as const;
export type TransitionVariant = (typeof TRANSITION_VARIANTS)[number];

/** The paper's 83, in the order of its recipe's columns. */
export const PROCESS_NAMES = [
  ...["total", "think", "answer"].map((part) => `length ${part}`),
  ...EPISODES.map((episode) => `count ${episode}`),
  ...EPISODES.map((episode) => `ratio ${episode}`),
  ...EPISODES.flatMap((from) => EPISODES.map((to) => `${from} → ${to}`)),
];

export function tokenCount({ effort }: Process): number {
  return sum(effort);
}

export function lengths(process: Process): number[] {
  const total = tokenCount(process);
  return [total, process.think, total - process.think];
}

export function episodeShares(process: Process): number[] {
  const total = Math.max(1, tokenCount(process));
  return process.effort.map((tokens) => tokens / total);
}

const ZERO = "0".charCodeAt(0);

export function transitions({ sequence }: Process, variant: TransitionVariant = "count"): number[] {
  const steps = variant === "trigram-dedup" ? sequence.replace(/(.)\1+/g, "$1") : sequence;
  const order = variant.startsWith("trigram") ? 3 : 2;
  const counts = Array<number>(EPISODES.length ** order).fill(0);
  for (let at = 0, run = 0; at < steps.length; at++) {
    run = (run * EPISODES.length + steps.charCodeAt(at) - ZERO) % counts.length;
    if (at >= order - 1) counts[run]++;
  }
  if (variant === "ratio") return counts.map((count) => count / Math.max(1, steps.length - 1));
  return variant === "unique" ? counts.map(Math.sign) : counts;
}

/** The mean of vectors of one width. */
export function meanVector(vectors: readonly ArrayLike<number>[]): Float32Array {
  const result = new Float32Array(vectors[0].length);
  for (const vector of vectors) for (let at = 0; at < result.length; at++) result[at] += vector[at] / vectors.length;
  return result;
}
