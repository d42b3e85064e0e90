import type { ItemFeatures } from "./item-features.ts";

export interface SolverConsensus {
  option: string;
  /** How many solvers chose it, and how many chose any option. */
  votes: number;
  solvers: number;
}

/** The option that at least two solvers, and three in four, prefer to the key: a sign of a mis-keyed item. */
export function consensusAgainstKey({ traces, picture }: ItemFeatures): SolverConsensus | undefined {
  // Solvers that cannot see the picture are guessing.
  if (picture) return undefined;
  const choices = traces.filter(({ option, correct }) => option !== null && correct !== null);
  for (const { option, correct } of choices) {
    const votes = choices.filter((other) => other.option === option).length;
    if (!correct && votes >= Math.max(2, 0.75 * choices.length)) {
      return { option: option!, votes, solvers: choices.length };
    }
  }
  return undefined;
}
