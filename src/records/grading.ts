import type { Item } from "./item.ts";
import { matchOptions } from "./match-options.ts";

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

/** The key of an item, with its options matched to those of its previous revision. */
export function answerKey(item: Item, previous: AnswerKey = NO_KEY): AnswerKey {
  const { options: given = [] } = item;
  const earlier = matchOptions(given, previous.options);
  let { slots } = previous;
  const options = given.map((option) => ({ ...option, slot: earlier.get(option)?.slot ?? slots++ }));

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
  if (!hasKey(before) || !hasKey(after)) return false;
  // A typed answer that was right may name an option that has come since.
  const named = before.accepted.map((answer) => {
    const slots = optionsChosen(after.options, answer);
    return slots.length > 0 && slots.every((slot) => slot >= before.slots) ? slots : answer;
  });
  const marking = (right: (number[] | string)[]): string =>
    String([...new Set(right.map((answer) => JSON.stringify(answer)))].sort());
  return marking([...before.right, ...named]) !== marking([...after.right, ...after.accepted]);
}

/**
 * 1 or 0. `chosen` are the slots that the answer named in the revision that the learner saw. If it named none there, it
 * may name an option that has come since.
 */
export function grade(key: AnswerKey, answer: string, chosen: number[]): number {
  const slots = String(chosen.length > 0 ? chosen : optionsChosen(key.options, answer));
  return Number(key.right.some((right) => String(right) === slots) || key.accepted.includes(normalise(answer)));
}
