import type { FileResponse } from "../files/contents.ts";
import type { Reading } from "../files/reading.ts";
import { hash53 } from "../../records/hash.ts";
import type { Item } from "../../records/item.ts";
import { LIMITS } from "../../records/limits.ts";

/** A response in a report, with all that the report says of its question. */
export interface Answered {
  response: FileResponse;
  /** The report's id for the question, if it has one. */
  item?: string;
  stem: string;
  /** Its place in the attempt. */
  number: string;
  /** Which of a paper's versions was sat. */
  version: string;
  /** The same for all the questions of one attempt. */
  sitting: string;
}

const LONGEST_NAME = 120;

/** Text that serves as an id. A long one is cut, and told from others by its hash. */
function asId(text: string): string {
  const line = text.replace(/\s+/g, " ");
  if (line.length <= LONGEST_NAME) return line;
  return `${line.slice(0, LONGEST_NAME).replace(/\p{Surrogate}$/u, "")}… ${hash53(line).toString(36)}`;
}

/** The texts that more than one question of an attempt has, and that so cannot name them. */
function sharedStems(answered: Answered[]): Set<string> {
  const shared = new Set<string>();
  let [sitting, numbers] = ["", new Map<string, string>()];
  for (const { stem, number, sitting: own } of answered) {
    if (own !== sitting) [sitting, numbers] = [own, new Map()];
    if ((numbers.get(stem) ?? number) !== number) shared.add(stem);
    numbers.set(stem, number);
  }
  return shared;
}

/** Gives each response its item: the report's id, or else the question's text, which holds when questions are shuffled. */
export function nameQuestions(
  answered: Answered[],
  toText: ((html: string) => string) | undefined,
  reading: Reading,
): { responses: FileResponse[]; items: Item[] } {
  const shared = sharedStems(
    answered
      .filter(({ item }) => item === undefined)
      .sort((x, y) => (x.sitting < y.sitting ? -1 : x.sitting > y.sitting ? 1 : 0)),
  );
  const versioned = new Set(answered.map(({ version }) => version)).size > 1;
  if (versioned) reading.note("Each version of the paper has its own items, as its questions may be in another order.");
  const texts = new Map<string, string>();
  const items = new Map<string, Item | undefined>();
  for (const { response, item, stem, number, version } of answered) {
    if (!texts.has(stem)) texts.set(stem, (toText?.(stem) ?? stem).slice(0, LIMITS.textLength));
    const text = texts.get(stem)!;
    const name = item ?? (text === "" || shared.has(stem) ? `${number} ${text}`.trim() : text);
    const id = (response.item = asId(versioned ? `${version} ${name}` : name));
    const known = items.get(id);
    if (!items.has(id)) items.set(id, text === "" ? undefined : { id, stem: text });
    // A place that draws its question at random has no one text.
    else if (known && known.stem !== text) items.set(id, undefined);
  }
  return {
    responses: answered.map(({ response }) => response),
    items: [...items.values()].flatMap((item) => item ?? []),
  };
}
