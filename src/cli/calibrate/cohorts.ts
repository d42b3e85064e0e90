import { InputError } from "../../records/input-error.ts";
import type { Log } from "./read-log.ts";

const UNNAMED = "(no cohort)";

/**
 * The log's cohorts by name, and each learner's number among them. The reference comes first: the one asked for, or else
 * the largest. A log with fewer than two has none.
 */
export function numberCohorts(log: Log, reference?: string): { names: string[]; numbers?: Int32Array } {
  const nameOf = (learner: number): string => log.cohorts[learner] ?? UNNAMED;
  const sizes = new Map<string, number>();
  for (const learner of log.learners.keys()) sizes.set(nameOf(learner), (sizes.get(nameOf(learner)) ?? 0) + 1);
  if (reference !== undefined && !sizes.has(reference))
    throw new InputError(`has no cohort ${JSON.stringify(reference)}, which --reference names.`, {
      file: log.summary.file,
    });
  if (sizes.size < 2) return { names: [] };
  const sorted = [...sizes.keys()].sort();
  const first = reference ?? sorted.reduce((most, name) => (sizes.get(name)! > sizes.get(most)! ? name : most));
  const names = [first, ...sorted.filter((name) => name !== first)];
  const numbers = new Map(names.map((name, number) => [name, number]));
  return { names, numbers: Int32Array.from(log.learners, (_, learner) => numbers.get(nameOf(learner))!) };
}
