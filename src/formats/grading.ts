import type { Item } from "./item.ts";

/** How one revision of an item is marked. */
export interface AnswerKey {
  /** An option keeps its slot when options are reordered, relettered or corrected, so that evidence can name it. */
  options: { key: string; text: string; slot: number }[];
  /** How many slots have ever been given out. */
  slots: number;
  /** Each right choice, as the slots of its options in rising order. */
  right: number[][];
  /** The right answers that are not options, normalised. */
  accepted: string[];
}

export const NO_KEY: AnswerKey = { options: [], slots: 0, right: [], accepted: [] };

/** Typed answers match whatever their letter case and spacing, and decimals whatever their padding: `.50` is `0.5`. */
function normalise(answer: string): string {
  const text = answer.normalize("NFC").trim().replace(/\s+/g, " ").replaceAll("−", "-").toLowerCase();
  return text.length <= 15 && /^[+-]?(\d+\.?\d*|\.\d+)$/.test(text) ? String(Number(text)) : text;
}

function slotOf(options: AnswerKey["options"], answer: string): number | undefined {
  const normal = normalise(answer);
  const option =
    options.find(({ key }) => key === answer) ??
    options.find(({ text }) => text === answer) ??
    options.find(({ key }) => normalise(key) === normal) ??
    options.find(({ text }) => normalise(text) === normal);
  return option?.slot;
}

/** The slots of the options that an answer names by key or by text, such as `B` or `A,C`. Empty if it names none. */
export function optionsChosen(options: AnswerKey["options"], answer: string): number[] {
  const slot = slotOf(options, answer);
  if (slot !== undefined) return [slot];
  const slots = answer.split(",", options.length + 1).map((part) => slotOf(options, part));
  return slots.includes(undefined) ? [] : [...new Set(slots as number[])].sort((a, b) => a - b);
}

/** The key of an item, with its options matched to those of its previous revision: by text, and then by letter. */
export function answerKey(item: Item, previous: AnswerKey = NO_KEY): AnswerKey {
  const free = new Set(previous.options);
  const options = (item.options ?? []).map((option) => ({ ...option, slot: -1 }));
  let { slots } = previous;
  for (const fields of [["text", "key"], ["text"], ["key"]] as const) {
    for (const option of options.filter(({ slot }) => slot < 0)) {
      const match = [...free].find((old) => fields.every((field) => old[field] === option[field]));
      if (match && free.delete(match)) option.slot = match.slot;
    }
  }
  for (const option of options) if (option.slot < 0) option.slot = slots++;

  const answers = [item.answer ?? [], item.also_accept ?? []].flat();
  const right = answers.map((answer) => optionsChosen(options, answer));
  return {
    options,
    slots,
    right: right.filter((slots) => slots.length > 0),
    accepted: [...new Set(answers.filter((_, index) => right[index].length === 0).map(normalise))],
  };
}

export function hasKey(key: AnswerKey): boolean {
  return key.right.length + key.accepted.length > 0;
}

/** Whether some answer that was marked under `before` would be marked differently under `after`. */
export function keyCorrected(before: AnswerKey, after: AnswerKey): boolean {
  const marking = ({ right, accepted }: AnswerKey): string =>
    JSON.stringify([[...new Set(right.map(String))].sort(), accepted.toSorted()]);
  return hasKey(before) && hasKey(after) && marking(before) !== marking(after);
}

/** 1 or 0. `chosen` are the slots that the answer named in the revision that the learner saw. */
export function grade(key: AnswerKey, answer: string, chosen: number[]): number {
  return Number(
    key.right.some((slots) => String(slots) === String(chosen)) || key.accepted.includes(normalise(answer)),
  );
}
