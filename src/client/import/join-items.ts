import type { ItemView } from "../../api/items.ts";
import { textId } from "../../formats/questions/naming.ts";
import { listed } from "../../formats/files/summary.ts";
import { counted } from "../../records/text.ts";
import { InputError } from "../../records/input-error.ts";
import type { Item } from "../../records/item.ts";
import { canonicalAnswer } from "../../records/typed-answer.ts";
import type { ImportChoices, ImportQuestion, ItemMatch } from "./plan.ts";

/** An id that only numbers a question in its quiz: "Q. 1", "F 12", "item3", "7". */
const NUMBERED = /^(?:\p{L}{1,10}(?: id)?[\s._#-]*)?(\d{1,3})$/iu;

/** The items that a file holds or names, and how far they may be taken for the bank's. */
export interface Joining {
  items: Item[];
  /** The results of one quiz, its questions, or a log whose ids are a program's. */
  holds: "results" | "questions" | "log";
  /** The start of every id in the file. Only the bank's items that have it too are considered. */
  prefix: string;
}

export function placeOf(id: string, prefix: string): number | undefined {
  const digits = NUMBERED.exec(id.slice(prefix.length))?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** "Q. 1" is "q1", but "1.1" is not "11", nor "a-b" "ab". */
const looseId = (id: string): string => id.toLowerCase().replace(/(?<=\p{L})[\s._#-]+(?=\d)/gu, "");

/** Whether an author wrote the item. A report of results gives a question's text at most. */
const isAuthored = ({ options, answer }: Item): boolean => options !== undefined || answer !== undefined;

/** The entries whose key no other has. */
function uniqueBy<Entry>(entries: Entry[], keyOf: (entry: Entry) => string): Map<string, Entry> {
  const found = new Map<string, Entry | undefined>();
  for (const entry of entries) {
    const key = keyOf(entry);
    if (key !== "") found.set(key, found.has(key) ? undefined : entry);
  }
  return new Map([...found].filter((pair): pair is [string, Entry] => pair[1] !== undefined));
}

/** Finds the file's items in the bank: as the user says, by id, by text, and by position once the user agrees. */
export function joinItems(
  { items, holds, prefix }: Joining,
  stored: Map<string, ItemView>,
  choices: ImportChoices,
): { matched: ItemMatch[]; question?: ImportQuestion } {
  const named = new Set(items.map(({ id }) => id));
  const eligible = [...stored.values()].filter(({ id, retired }) => id.startsWith(prefix) && !retired);
  const matches = new Map<string, ItemMatch>();
  for (const [given, to] of Object.entries(choices.join ?? {})) {
    const from = named.has(given) ? given : prefix + given;
    if (!named.has(from)) throw new InputError(`--join names "${given}", but the file has ${listed([...named])}.`);
    if (!stored.has(to)) throw new InputError(`--join names "${to}", which is no item in the bank.`);
    matches.set(from, { from, to, by: "choice" });
  }
  const open = (): Item[] => items.filter(({ id }) => !stored.has(id) && !matches.has(id));
  const free = (): ItemView[] => {
    const taken = new Set([...matches.values()].map(({ to }) => to));
    return eligible.filter(({ id }) => !named.has(id) && !taken.has(id));
  };
  const pair = (by: ItemMatch["by"], keyOf: (item: Item) => string, fits = (_a: Item, _b: Item) => true): void => {
    const ours = uniqueBy(open(), keyOf);
    if (ours.size === 0) return;
    for (const [key, theirs] of uniqueBy(free(), keyOf)) {
      const item = ours.get(key);
      if (item && fits(item, theirs)) matches.set(item.id, { from: item.id, to: theirs.id, by });
    }
  };
  if (choices.match === "none") return { matched: [...matches.values()] };

  pair("id", ({ id }) => looseId(id));
  const text = ({ id, stem }: Item): string =>
    canonicalAnswer(stem ?? (id.includes(" ") ? id.slice(prefix.length) : ""));
  const isNamedByText = (item: Item): boolean => text(item) === canonicalAnswer(item.id.slice(prefix.length));
  // Two quizzes may both ask "Which is true?", so two reports' own ids are never taken for each other.
  const fitsText = (ours: Item, theirs: Item): boolean =>
    isAuthored(ours) && isAuthored(theirs)
      ? textId(ours) === textId(theirs) && (placeOf(theirs.id, prefix) !== undefined || isNamedByText(theirs))
      : isAuthored(ours) || isAuthored(theirs) || isNamedByText(ours) || isNamedByText(theirs);
  pair("text", text, fitsText);

  const numbered = (item: Item): boolean => placeOf(item.id, prefix) !== undefined && item.stem === undefined;
  const byPlace = (x: Item, y: Item): number => placeOf(x.id, prefix)! - placeOf(y.id, prefix)!;
  const asked = choices.match === "position" && open().length > 0;
  const [ours, theirs] =
    holds === "questions"
      ? [items, eligible.filter((item) => numbered(item) && item.responses > 0).sort(byPlace)]
      : [items.every(numbered) ? items.toSorted(byPlace) : items, eligible.filter(({ stem }) => stem !== undefined)];
  const [first] = ours;
  const unanswered = theirs.filter(({ responses }) => responses === 0);
  const run = theirs.length === ours.length ? theirs : unanswered.length === ours.length ? unanswered : undefined;
  if (asked) {
    const order = matches.get(first?.id)?.by === "choice" ? theirs : run;
    if (!order)
      throw new InputError(
        `The file has ${counted(ours.length, "question")} and the bank ${theirs.length} that they could be. Say where they start, with --join "${first?.id}=ID".`,
      );
    let next = 0;
    for (const { id } of ours) {
      const known = matches.get(id)?.to ?? (stored.has(id) ? id : undefined);
      if (known !== undefined) next = order.findIndex((item) => item.id === known) + 1 || next;
      else if (next < order.length) matches.set(id, { from: id, to: order[next++].id, by: "position" });
      else throw new InputError(`By position, the bank has no item left for "${id}". Name it with --join.`);
    }
  }
  const matched = [...matches.values()];
  const targets = items.map(({ id }) => matches.get(id)?.to ?? id);
  if (new Set(targets).size < targets.length)
    throw new InputError("Two of the file's items would be joined to one of the bank's. Check --join.");

  const doubtful =
    holds === "questions"
      ? theirs.length === ours.length && ours.every(({ stem }) => stem !== undefined)
      : holds === "results" && theirs.length >= ours.length && ours.every(numbered);
  if (!doubtful || ours.length === 0 || open().length < ours.length) return { matched };
  const pairs = run && listed(ours.map(({ id }, place) => `${id} = ${run[place].id}`));
  const question: ImportQuestion = {
    kind: "position",
    text: run
      ? `None of the file's questions is in the bank by id or text. Are they the bank's items, in this order? ${pairs}.`
      : `The file only numbers its questions, and the bank has ${counted(theirs.length, "item")} that they could be. If they are among them, name the first with --match position --join "${first.id}=ID".`,
    answers: [
      ...(run
        ? [{ label: "They are the same questions, in that order", choices: { match: "position" as const } }]
        : []),
      { label: "They are other questions", choices: { match: "none" } },
    ],
  };
  return { matched, question };
}
