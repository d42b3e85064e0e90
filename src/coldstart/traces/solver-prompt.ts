import type { Profile } from "./profiles.ts";
import { questionText, type Question } from "./question-text.ts";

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
