import { defined } from "../files/defined.ts";
import type { ItemList } from "../files/item-list.ts";
import { textId } from "../files/text-id.ts";
import type { Reading } from "../files/reading.ts";
import { countSkipped } from "../files/summary.ts";
import type { Item } from "../../records/item.ts";
import { lettered } from "./options.ts";

/** An answer that an author lists, and the share of the marks that it earns. */
export interface Weighted {
  text: string;
  credit: number;
}

export type Key = Pick<Item, "options" | "answer" | "also_accept" | "metadata">;

/** One question of a question file. */
export interface Question {
  line: number;
  /** An id that the author gave, which no other question may have. */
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

/** Answers are graded by equality, which would mark some right ones wrong here. So such an item has no key. */
export function patternKey(patterns: string[]): Key {
  return { metadata: { accepts: patterns } };
}

/** The answers to a short-answer question that earn full marks. In Moodle, * stands for any text. */
export function shortAnswerKey(answers: Weighted[]): Key {
  const texts = fullCredit(answers);
  if (texts.some((text) => /(?<!\\)\*/.test(text))) return patternKey(texts);
  return acceptedKey(texts.map((text) => text.replaceAll("\\*", "*")));
}

/** Each text is a number, "number:tolerance" or "least..most". */
export function numberKey(answers: Weighted[]): Key {
  const texts = fullCredit(answers).map((text) => text.replace(/:\s*0(?:\.0+)?$/, "").trim());
  return texts.some((text) => /[:*]|\.\./.test(text)) ? patternKey(texts) : acceptedKey(texts);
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
    if (content.metadata?.accepts)
      reading.note("An item that accepts a range or a pattern has no key: its responses must bring their own score.");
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
