import type { Item } from "./item.ts";
import { LIMITS } from "./limits.ts";
import { matchOptions } from "./match-options.ts";
import { canonicalAnswer, isSameAnswer, type Strictness } from "./typed-answer.ts";

/** How one revision of an item is marked. */
export interface AnswerKey extends Strictness {
  /** An option keeps its slot when options are reordered, relettered or corrected, so that evidence can name it. */
  options: { key: string; text: string; slot: number }[];
  /** How many slots have ever been given out. */
  slots: number;
  /** Each right choice, as the slots of its options in rising order. */
  right: number[][];
  /** The right answers that are not options, normalised. */
  accepted: string[];
  /** Set where a removed item's id came into use again. The keys before it are another question's. */
  afresh?: true;
}

export const NO_KEY: AnswerKey = { options: [], slots: 0, right: [], accepted: [] };

/** The form in which stored keys hold their answers. It cannot change, or saving an item again would correct its key. */
function normalise(answer: string, caseSensitive = false): string {
  const cased = answer.normalize("NFC").trim().replace(/\s+/g, " ").replaceAll("−", "-");
  const text = caseSensitive ? cased : cased.toLowerCase();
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
  if (!slots.includes(undefined)) return [...new Set(slots as number[])].sort((a, b) => a - b);
  const alike = options.filter(
    ({ key, text }) => isSameAnswer(answer, key) || (text.length <= LIMITS.answerLength && isSameAnswer(answer, text)),
  );
  return alike.length === 1 ? [alike[0].slot] : [];
}

/** The key of an item, with its options matched to those of its previous revision. */
export function answerKey(item: Item, previous: AnswerKey = NO_KEY): AnswerKey {
  const { options: given = [] } = item;
  const earlier = matchOptions(given, previous.options);
  let { slots } = previous;
  const options = given.map((option) => ({ ...option, slot: earlier.get(option)?.slot ?? slots++ }));

  const answers = [item.answer ?? [], item.also_accept ?? []].flat();
  const right = answers.map((answer) => optionsChosen(options, answer));
  const typed = answers.filter((_, index) => right[index].length === 0);
  return {
    options,
    slots,
    right: right.filter((slots) => slots.length > 0),
    accepted: [...new Set(typed.map((answer) => normalise(answer, item.case_sensitive)))],
    ...(typed.length > 0 && item.case_sensitive && { caseSensitive: true }),
    ...(typed.length > 0 && item.tolerance ? { tolerance: item.tolerance } : {}),
  };
}

export function hasKey(key: AnswerKey): boolean {
  return key.right.length + key.accepted.length > 0;
}

/** Whether some answer that was marked under `before` would be marked differently under `after`. */
export function keyCorrected(before: AnswerKey, after: AnswerKey): boolean {
  if (!hasKey(before) || !hasKey(after)) return false;
  const bothTyped = before.accepted.length > 0 && after.accepted.length > 0;
  if (bothTyped && (before.caseSensitive !== after.caseSensitive || before.tolerance !== after.tolerance)) return true;
  const [was, is] = rightAnswers(before, after);
  return was.length !== is.length || !was.every((answer) => is.includes(answer));
}

/** Whether one key has taken another's place: each accepts an answer that the other does not. A wider or narrower one has not. */
export function keyMoved(before: AnswerKey, after: AnswerKey): boolean {
  const [was, is] = rightAnswers(before, after);
  return was.some((answer) => !is.includes(answer)) && is.some((answer) => !was.includes(answer));
}

/** What each of two keys accepts, in a form that can be compared. */
function rightAnswers(before: AnswerKey, after: AnswerKey): [before: string[], after: string[]] {
  // A typed answer that was right may name an option that has come since.
  const named = before.accepted.map((answer) => {
    const slots = optionsChosen(after.options, answer);
    return slots.length > 0 && slots.every((slot) => slot >= before.slots) ? slots : answer;
  });
  const plain = (answer: number[] | string): string =>
    JSON.stringify(typeof answer === "string" ? canonicalAnswer(answer, after) : answer);
  const marking = (right: (number[] | string)[]): string[] => [...new Set(right.map(plain))];
  return [marking([...before.right, ...named]), marking([...after.right, ...after.accepted])];
}

/**
 * 1 or 0. `chosen` are the slots that the answer named in the revision that the learner saw. If it named none there, it
 * may name an option that has come since.
 */
export function grade(key: AnswerKey, answer: string, chosen: number[]): number {
  const slots = String(chosen.length > 0 ? chosen : optionsChosen(key.options, answer));
  return Number(
    key.right.some((right) => String(right) === slots) ||
      key.accepted.includes(normalise(answer, key.caseSensitive)) ||
      key.accepted.some((accepted) => isSameAnswer(answer, accepted, key)),
  );
}
