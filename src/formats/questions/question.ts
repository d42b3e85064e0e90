import { smallNumber } from "../cells/number.ts";
import { defined } from "../files/plain-values.ts";
import type { ItemList } from "../files/item-list.ts";
import { lettered, textId } from "./naming.ts";
import type { Reading } from "../files/reading.ts";
import { countSkipped } from "../files/summary.ts";
import type { Item } from "../../records/item.ts";

/** An answer that an author lists, and the share of the marks that it earns. */
export interface Weighted {
  text: string;
  credit: number;
}

export type Key = Pick<Item, "options" | "answer" | "also_accept" | "case_sensitive" | "tolerance" | "metadata">;

/** One question of a question file. */
export interface Question {
  line: number;
  /** An id that the author gave. */
  id?: string;
  /** Its name, which others may share. */
  title?: string;
  /** Its content, or its type if that is not supported. */
  content: Omit<Item, "id"> | string;
}

/** Options of which one earns the marks, or several share them. The answer to the latter is their keys, as in "A,C". */
export function choiceKey(choices: Weighted[], single: boolean): Key {
  const options = lettered(choices.map(({ text }) => text));
  const best = choices.reduce((most, { credit }) => Math.max(most, credit), 0);
  const right = options.filter((_, index) => choices[index].credit > 0 && (!single || choices[index].credit === best));
  const keys = right.map(({ key }) => key);
  return { options, ...(single ? acceptedKey(keys) : { answer: keys.join(",") || undefined }) };
}

export function trueFalseKey(isTrue: boolean): Key {
  return { options: lettered(["True", "False"]), answer: isTrue ? "A" : "B" };
}

export function acceptedKey([answer, ...others]: string[]): Key {
  return { answer, also_accept: others.length > 0 ? others : undefined };
}

const fullCredit = (answers: Weighted[]): string[] =>
  answers.filter(({ credit }) => credit >= 1).map(({ text }) => text);

/** A key that cannot be written as answers with one tolerance would mark some right ones wrong. So such an item has none. */
export function patternKey(patterns: string[]): Key {
  return { metadata: { accepts: patterns } };
}

/** The answers to a short-answer question that earn full marks. In Moodle, * stands for any text. */
export function shortAnswerKey(answers: Weighted[]): Key {
  const texts = fullCredit(answers);
  if (texts.some((text) => /(?<!\\)\*/.test(text))) return patternKey(texts);
  return acceptedKey(texts.map((text) => text.replaceAll("\\*", "*")));
}

/** Without the noise of binary arithmetic. */
const rounded = (value: number): number => Number(value.toPrecision(12));

/** "3.14", "3.14:0.005" or "3.135..3.145", as a middle and a reach on each side of it. The reach is NaN if it is none of them. */
function rangeOf(text: string): { answer: string; tolerance: number } {
  const [least, most] = text.split("..").map(smallNumber);
  if (most !== undefined)
    return {
      answer: String(rounded((least + most) / 2)),
      tolerance: Number((Math.abs(most - least) / 2).toPrecision(9)),
    };
  const [answer, reach = "0"] = text.split(":").map((part) => part.trim());
  return { answer, tolerance: Number.isNaN(smallNumber(answer)) ? NaN : Math.abs(smallNumber(reach)) };
}

/** A unit, and how many of it make one of the answer's own. */
export interface Unit {
  write: (number: string) => string;
  multiplier: number;
}

/** The answers to a numerical question that earn full marks, each in all of `units`. */
export function numberKey(answers: Weighted[], units: Unit[] = [{ write: String, multiplier: 1 }]): Key {
  const texts = fullCredit(answers);
  const ranges = texts.map(rangeOf).flatMap(({ answer, tolerance }) =>
    units.map(({ write, multiplier }) => ({
      answer: write(multiplier === 1 ? answer : String(rounded(smallNumber(answer) * multiplier))),
      tolerance: tolerance * multiplier,
    })),
  );
  const tolerance = ranges[0]?.tolerance;
  if (ranges.some((range) => range.tolerance !== tolerance)) return patternKey(texts);
  return {
    ...acceptedKey(ranges.map(({ answer }) => answer)),
    ...(tolerance > 0 && { tolerance, ...patternKey(texts) }),
  };
}

/** The last part of a Moodle category's path, unless Moodle made it up. A doubled slash is part of a name. */
export function topicsOf(category: string): string[] {
  const name = category.replaceAll("//", "\0").split("/").at(-1)!.replaceAll("\0", "/").trim();
  return /^(?:\$\w+\$|top|Default for .*|)$/s.test(name) ? [] : [name];
}

/** Adds questions to a list as items, and lists the unsupported ones in the summary. */
export function addQuestions(questions: Question[], list: ItemList, reading: Reading): void {
  const titles = new Map<string | undefined, number>();
  for (const { title } of questions) titles.set(title, (titles.get(title) ?? 0) + 1);
  for (const { line, id: given, title, content } of questions) {
    if (typeof content === "string") {
      const name = title ?? given;
      const where = name ? `"${name}" at line ${line}` : `line ${line}`;
      countSkipped(reading.summary.skipped, `${content} questions are not supported`, () => where);
      continue;
    }
    // Questions that share a name are told apart by their text, which stays the same when they are put in another order.
    const made = title && titles.get(title) === 1 ? title : [title, textId(content)].filter(Boolean).join(" ");
    if (!given && !title) reading.note("A question with no name has an id made from its text, which changes with it.");
    if (content.metadata?.accepts && content.answer === undefined)
      reading.note(
        "An item that accepts a pattern or unlike ranges has no key: its responses must bring their own score.",
      );
    try {
      list.add(
        defined({ id: given || made, ...content, topics: content.topics?.length ? content.topics : undefined }),
        line,
      );
    } catch (error) {
      throw reading.locate(error, line);
    }
  }
}
