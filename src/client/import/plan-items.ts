import type { ItemView } from "../../api/items.ts";
import { canonicalJson } from "../../formats/files/plain-values.ts";
import { listed } from "../../formats/files/summary.ts";
import { counted } from "../../records/text.ts";
import { answerKey, keyCorrected, keyMoved } from "../../records/grading.ts";
import type { Item } from "../../records/item.ts";
import { canonicalAnswer } from "../../records/typed-answer.ts";
import type { ImportAnswer, ImportPlan } from "./plan.ts";

/** Below this share of its words kept, a question has been rewritten and not mended. */
const LEAST_WORDS_KEPT = 0.7;

export const ANOTHER_QUIZ: ImportAnswer = { label: "It is another quiz", needs: "itemPrefix" };

/** Whether two texts ask different things: their numbers differ, or many of their words. A typo keeps a word's ends. */
export function isOtherQuestion(x: string | undefined, y: string | undefined): boolean {
  if (!x || !y || x === y) return false;
  const [ours, theirs] = [x, y].map(
    (text) => canonicalAnswer(text).match(/\d+|[\p{Script=Han}]|[\p{L}\p{M}]+/gu) ?? [],
  );
  const numbers = (words: string[]): string => String(words.filter((word) => /\d/.test(word)));
  if (numbers(ours) !== numbers(theirs)) return true;
  const outlines = (word: string): string[] => [word.slice(0, 4), `-${word.slice(-4)}`, String(word.split("").sort())];
  const known = new Set(theirs.flatMap(outlines));
  const kept = ours.filter((word) => outlines(word).some((outline) => known.has(outline))).length;
  return kept < LEAST_WORDS_KEPT * Math.max(ours.length, theirs.length);
}

function differs({ fold: _, ...item }: Item & { fold?: number }, old: ItemView): boolean {
  // A field that is false is not stored.
  const stored = (value: unknown): string => canonicalJson(value === false ? undefined : value);
  return !old.submitted || Object.entries(item).some(([field, value]) => stored(value) !== stored(old[field as "id"]));
}

/** What putting `item` in the place of `old` would do to the responses that it has; undefined if they would stand. */
function harm(item: Item, old: ItemView): string | undefined {
  const before = answerKey(old);
  const after = answerKey({ ...old, ...item }, before);
  const corrected = keyCorrected(before, after);
  const reworded = !!item.stem && !!old.stem && canonicalAnswer(item.stem) !== canonicalAnswer(old.stem);
  const texts = ({ options }: Item): string | undefined =>
    options
      ?.map(({ text }) => text)
      .sort()
      .join(" ");
  if (isOtherQuestion(item.stem, old.stem) || (reworded && (corrected || isOtherQuestion(texts(item), texts(old)))))
    return "another question";
  // Chosen options are marked again under the new key. Scores that came ready-made are set aside.
  const chosen = old.choices.reduce((sum, { count }) => sum + count, 0);
  return corrected && keyMoved(before, after) && Math.round(chosen) < old.responses ? "another key" : undefined;
}

/** Counts what a file's items would change, and asks before one takes the place of another question. */
export function planItems(items: Item[], stored: Map<string, ItemView>, plan: ImportPlan): void {
  const harmed: { old: ItemView; what: string }[] = [];
  for (const item of items) {
    const old = stored.get(item.id);
    if (!old) plan.new_items = ++plan.added;
    else if (!differs(item, old) || (plan.choices.add && old.submitted)) plan.duplicates++;
    else {
      plan.replaced = plan.changed_items.push(item.id);
      const what = harm(item, old);
      if (what) harmed.push({ old, what });
    }
  }
  const responses = harmed.reduce((sum, { old }) => sum + old.responses, 0);
  // An author may rewrite a draft that nobody has answered. A file that rewrites every item it meets is another quiz.
  const wholly = harmed.length > 1 && harmed.length === plan.replaced + plan.duplicates;
  if (plan.choices.replace || (responses === 0 && !wholly)) return;
  const changes = listed(harmed.map(({ old, what }) => `${old.id} (${what})`));
  const loss =
    responses > 0
      ? ` Their ${counted(responses, "response")} would stop counting, or count for the wrong question.`
      : "";
  plan.questions.push({
    kind: "items_replaced",
    text: `The file would replace ${counted(harmed.length, "item")} in the bank: ${changes}.${loss}`,
    answers: [
      ANOTHER_QUIZ,
      { label: "It corrects these items", choices: { replace: true } },
      { label: "Keep the bank's items, and add only new ones", choices: { add: true } },
    ],
  });
}
