import type { LearnerResponse } from "./response.ts";

/** The fields of a response that say how it went. */
export type OutcomeFields = Pick<
  LearnerResponse,
  "score" | "correct" | "marks" | "max_marks" | "min_marks" | "answer" | "omitted"
>;

/** Why these fields give no single outcome, with the fix; undefined if they do. */
export function outcomeFault(fields: OutcomeFields): string | undefined {
  const { score, correct, marks, max_marks: max, min_marks: min = 0, answer, omitted } = fields;
  if (marks !== undefined) {
    if (max === undefined) return `marks is ${marks}, but there is no max_marks. Add it.`;
    if (marks > max) return `marks is ${marks}, which is above max_marks (${max}).`;
    if (marks < min) return `marks is ${marks}, which is below min_marks (${min}). Set min_marks for negative marking.`;
    if (score !== undefined && Math.abs(score - Math.max(0, marks) / max) > 0.011)
      return `score (${score}) and marks (${marks} of ${max}) disagree. Send one of them.`;
  }
  const given = score ?? (marks === undefined ? undefined : marks / max!);
  if (given !== undefined && correct !== undefined && (correct ? given <= 0 : given === 1))
    return `correct is ${correct}, but the score is ${given}. Send one of them.`;
  if (omitted && (correct || (given ?? 0) > 0))
    return "omitted is true, but the response has credit. Send one of them.";
  if (given === undefined && correct === undefined && answer === undefined && !omitted)
    return "there is no outcome. Send score, correct, marks with max_marks, answer, or omitted.";
  return undefined;
}

/**
 * The share of full credit, from 0 to 1; undefined for an answer that has yet to be graded.
 * Negative marks and omissions both score 0, so that leaving an item out is never partial credit.
 */
export function scoreOf(fields: OutcomeFields): number | undefined {
  if (fields.omitted) return 0;
  if (fields.score !== undefined) return fields.score;
  if (fields.marks !== undefined) return Math.max(0, fields.marks) / fields.max_marks!;
  return fields.correct === undefined ? undefined : Number(fields.correct);
}

/** APME's modulated marks: the marks awarded, shifted so that the lowest possible is 0. Full credit is 1 by default. */
export function modulatedMarks(fields: OutcomeFields, score: number): number {
  const { marks, max_marks: max = 1, min_marks: min = 0, omitted } = fields;
  return (omitted ? 0 : (marks ?? (score > 0 ? score * max : min))) - min;
}
