/** What a reasoning model is asked, as a solver or as a rater, and how its rating is read. */
import { logistic } from "../../maths/logistic.ts";
import type { Item, Trace } from "../../records/item.ts";
import { parseTrace } from "./parse-trace.ts";

export type Question = Pick<Item, "passage" | "stem" | "options">;

/** What a learner sees of an item: its passage, stem and options, and never its key or label. */
export function questionText({ passage, stem, options = [] }: Question): string {
  const choices = options.map(({ key, text }) => `(${key}) ${text}`).join("\n");
  return [passage, stem, choices].filter((part) => part?.trim()).join("\n\n");
}

/** Who the solver is asked to be. `direct` asks for no role. */
export const PROFILES = ["direct", "weak", "medium", "strong"] as const;

export type Profile = (typeof PROFILES)[number];

/** Who writes a trace. */
export interface Solver {
  model: string;
  profile: Profile;
}

const ROLES: Record<Profile, string> = {
  direct: "",
  weak: "Work as a weak student would: one with gaps in this subject, who is often unsure and sometimes slips. ",
  medium: "Work as an average student would: one who knows the basics, but finds unfamiliar questions hard. ",
  strong: "Work as a strong student would: one who has mastered this subject and reasons accurately. ",
};

/** The one message that a solver gets. There is no system message, as some reasoning models do worse with one. */
export function solverPrompt(question: Question, profile: Profile): string {
  const ending = question.options?.length ? "the label of the option that you choose" : "your final answer";
  const task = `Solve this question step by step, and end with ${ending} in \\boxed{}.`;
  return `${ROLES[profile]}${task}\n\n${questionText(question)}`;
}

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
