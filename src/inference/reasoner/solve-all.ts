import type { Question } from "../../coldstart/traces/question-text.ts";
import type { Trace } from "../../records/item.ts";
import { ReasonerError } from "./reasoner-error.ts";
import type { Reasoner, Solver } from "./reasoner.ts";

export interface Solved {
  /** For each question, the traces that were got, in the solvers' order. */
  traces: Trace[][];
  /** Requests that the endpoint would not take, such as for a passage longer than its context. */
  refused: { question: number; error: ReasonerError }[];
  /** Why the run ended early, if it did. */
  stopped?: Error;
}

/** So many refusals from a model that has taken nothing point to the settings, not to the items. */
const MOST_FIRST_REFUSALS = 20;

/**
 * Every solver's trace on every question, `concurrency` at a time. A fault that is not one item's own starts nothing
 * further, but lets the requests under way finish, as they are being paid for.
 */
export async function solveAll(
  reasoner: Reasoner,
  questions: Question[],
  solvers: Solver[],
  concurrency: number,
  onProgress?: (done: number) => void,
): Promise<Solved> {
  const traces = questions.map(() => Array.from<Trace | undefined>({ length: solvers.length }));
  const refused: Solved["refused"] = [];
  const total = questions.length * solvers.length;
  const working = new Set<string>();
  const refusals = new Map<string, ReasonerError[]>();
  let stopped: Error | undefined;
  let next = 0;
  let done = 0;

  function stopIfRefusing(least: number): void {
    for (const [model, errors] of refusals) if (!working.has(model) && errors.length >= least) stopped ??= errors[0];
  }

  async function lane(): Promise<void> {
    while (next < total && !stopped) {
      const [question, solver] = [Math.floor(next / solvers.length), next++ % solvers.length];
      const { model } = solvers[solver];
      try {
        traces[question][solver] = (await reasoner.solve(questions[question], solvers[solver])).trace;
        working.add(model);
      } catch (error) {
        if (error instanceof ReasonerError && error.fault === "item") {
          refused.push({ question, error });
          if (!working.has(model)) refusals.set(model, [...(refusals.get(model) ?? []), error]);
          stopIfRefusing(MOST_FIRST_REFUSALS);
        } else stopped ??= error as Error;
      }
      onProgress?.(++done);
    }
  }

  await Promise.all(Array.from({ length: concurrency }, lane));
  stopIfRefusing(1);
  return { traces: traces.map((row) => row.filter((trace) => trace !== undefined)), refused, stopped };
}
