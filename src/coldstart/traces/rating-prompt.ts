/** Asking a model how hard an item is, and reading its answer. */
import { logistic } from "../../maths/logistic.ts";
import type { Trace } from "../../records/item.ts";
import { parseTrace } from "./parse-trace.ts";
import { questionText, type Question } from "./question-text.ts";

/** A model that is asked for a rating. One that is `guided` is also shown some of the bank's measured items. */
export interface Rater {
  model: string;
  guided: boolean;
}

/** An item that learners have measured, with its difficulty in logits. */
export interface Exemplar {
  question: Question;
  difficulty: number;
}

/** Exemplars change how a model uses the scale, so its ratings with and without them are two raters'. */
export const raterName = ({ model, guided }: Rater): string => (guided ? `${model} (guided)` : model);

const TASK =
  "Think of 100 learners who are studying this subject and meet the question below. " +
  "Estimate how many of them would get it wrong. Judge it for people, however easy you find it. " +
  'Be brief, and end with a line of the form "Rating: N", where N is from 0 to 100.';

export function ratingPrompt(question: Question, exemplars: readonly Exemplar[] = []): string {
  const shown = exemplars.map(
    (one) =>
      `A question that ${Math.round(100 * logistic(one.difficulty))} of them got wrong:\n${questionText(one.question)}`,
  );
  return [TASK, ...shown, `The question to rate:\n${questionText(question)}`].join("\n\n");
}

const STATED = /rating\W{0,12}?(?:is\W{1,6}?)?(?:boxed\{)?(\d+(?:\.\d+)?)/gi;
const BARE = /^\W*(?:boxed\{)?(\d+(?:\.\d+)?)\W*$/;

/** The last rating that the reply states, or the number that is all of it. A number in a solution is not a rating. */
export function ratingIn(reply: Trace): number | undefined {
  const { answer, truncated } = parseTrace(reply);
  const value = Number(([...answer.matchAll(STATED)].at(-1) ?? BARE.exec(answer))?.[1]);
  return !truncated && value <= 100 ? value : undefined;
}
