import type { Reading } from "../files/reading.ts";
import { optionLetter, type Option } from "./naming.ts";
import type { Question } from "./question.ts";

const OPTION = /^([A-Z])[.)]\s*(.*)$/is;
const ANSWER = /^ANSWER\s*:\s*(.*)$/is;

/** Reads Aiken: a question, options lettered from A, and a line "ANSWER: B". */
export function aikenQuestions(text: string, reading: Reading): Question[] {
  const questions: Question[] = [];
  let stem: string[] = [];
  let options: Option[] = [];
  let start = 0;
  let afterGap = false;
  const unanswered = (): Error =>
    reading.fault("the question has no ANSWER line. End it with one, such as ANSWER: B.", start);

  for (const [index, content] of text
    .split("\n")
    .map((line) => line.trim())
    .entries()) {
    if (content === "") {
      afterGap = true;
      continue;
    }
    const answer = ANSWER.exec(content)?.[1].replace(/[.)]$/, "").toUpperCase();
    // "E. coli is…" may open a question, and "e.g." a line of one.
    const option =
      stem.length > 0 && (options.length > 0 || /^a(?:\)|\.\s)/i.test(content)) ? OPTION.exec(content) : null;
    if (answer !== undefined) {
      if (options.length < 2)
        throw reading.fault("ANSWER must follow a question and at least two options, A) and B).", index + 1);
      if (!options.some(({ key }) => key === answer))
        throw reading.fault(`ANSWER must be one letter, from A to ${options.at(-1)!.key}.`, index + 1);
      questions.push({ line: start, content: { stem: stem.join("\n"), options, answer } });
      [stem, options] = [[], []];
    } else if (option?.[1].toUpperCase() === optionLetter(options.length)) {
      options.push({ key: optionLetter(options.length), text: option[2] });
    } else if (options.length === 0) {
      if (stem.length === 0) start = index + 1;
      stem.push(content);
    } else if (afterGap || option?.[1].toUpperCase() === "A") throw unanswered();
    else if (option && /^[A-Z][.)]\s/.test(content))
      throw reading.fault(`option ${optionLetter(options.length)} should come next, not ${option[1]}.`, index + 1);
    else options.at(-1)!.text += ` ${content}`;
    afterGap = false;
  }
  if (stem.length > 0) throw unanswered();
  return questions;
}
