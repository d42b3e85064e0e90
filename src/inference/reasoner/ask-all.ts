import type { Question } from "../../coldstart/traces/prompts.ts";
import { ReasonerError } from "./errors.ts";

export interface Answers<Answer> {
  /** For each question, what was got, in the order of those who were asked. */
  answers: Answer[][];
  /** Requests that gave nothing for one item's sake, such as a passage longer than the model's context. */
  refused: { question: number; error: ReasonerError }[];
  /** Why the run ended early, if it did. */
  stopped?: Error;
}

/** So many refusals from a model that has taken nothing point to the settings, not to the items. */
const MOST_FIRST_REFUSALS = 20;

/**
 * Puts every question to each of `asked`, `concurrency` at a time. A fault that is not one item's own starts nothing
 * further, but lets the requests under way finish, as they are being paid for.
 */
export async function askAll<Asked extends { model: string }, Answer>(
  ask: (question: Question, asked: Asked) => Promise<Answer | undefined>,
  questions: readonly Question[],
  asked: readonly Asked[],
  concurrency: number,
  onProgress?: (done: number) => void,
): Promise<Answers<Answer>> {
  const answers = questions.map(() => Array.from<Answer | undefined>({ length: asked.length }));
  const refused: Answers<Answer>["refused"] = [];
  const total = questions.length * asked.length;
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
      const [question, who] = [Math.floor(next / asked.length), next++ % asked.length];
      const { model } = asked[who];
      try {
        answers[question][who] = await ask(questions[question], asked[who]);
        working.add(model);
      } catch (error) {
        // A model that answers others in time is slow on this item alone.
        if (
          error instanceof ReasonerError &&
          (error.fault === "item" || (error.fault === "slow" && working.has(model)))
        ) {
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
  return { answers: answers.map((row) => row.filter((answer) => answer !== undefined)), refused, stopped };
}
