import type { Item, ItemPatch } from "../client/index.ts";
import { answerKey, NO_KEY } from "../records/grading.ts";

/** An item as its editor holds it. Lists are text, with one entry a line. */
export interface Draft {
  passage: string;
  stem: string;
  options: { key: string; text: string; right: boolean }[];
  /** The key, where no option is ticked. */
  answer: string;
  also_accept: string;
  topics: string;
  case_sensitive: boolean;
  tolerance: string;
}

export function draftOf(item: Item): Draft {
  const { id, passage = "", stem = "", options = [], answer, also_accept, topics } = item;
  const [right = []] = rightOptions({ id, options, answer });
  return {
    passage,
    stem,
    options: options.map((option) => ({ ...option, right: right.includes(option.key) })),
    answer: right.length > 0 ? "" : (answer ?? ""),
    also_accept: also_accept?.join("\n") ?? "",
    topics: topics?.join("\n") ?? "",
    case_sensitive: item.case_sensitive ?? false,
    tolerance: item.tolerance?.toString() ?? "",
  };
}

function fieldsOf(draft: Draft): ItemPatch {
  const { passage, stem, options, answer, also_accept, topics, case_sensitive, tolerance } = draft;
  const orNull = <Entry>(list: Entry[]): Entry[] | null => (list.length > 0 ? list : null);
  const lines = (text: string): string[] | null => orNull(text.split("\n").flatMap((line) => line.trim() || []));
  const ticked = options.filter(({ right }) => right).map(({ key }) => key);
  return {
    passage: passage.trim() || null,
    stem: stem.trim() || null,
    options: orNull(options.map(({ key, text }) => ({ key, text: text.trim() }))),
    answer: ticked.join(",") || answer.trim() || null,
    also_accept: lines(also_accept),
    topics: lines(topics),
    case_sensitive: case_sensitive || null,
    tolerance: tolerance === "" ? null : Number(tolerance),
  };
}

/** Only what the author changed, so that another's edit to a different field stands. */
export function changesOf(opened: Draft, draft: Draft): ItemPatch {
  const [before, after] = [fieldsOf(opened), fieldsOf(draft)];
  const changes: ItemPatch = Object.fromEntries(
    Object.entries(after).filter(
      ([field, value]) => JSON.stringify(value) !== JSON.stringify(before[field as keyof ItemPatch]),
    ),
  );
  // The stored key may name its option by the text that has just been changed.
  return "options" in changes ? { ...changes, answer: after.answer } : changes;
}

/** The keys of the options in each right answer. */
export function rightOptions(item: Item): string[][] {
  const { options, right } = answerKey(item, NO_KEY);
  return right.map((slots) => options.filter(({ slot }) => slots.includes(slot)).map(({ key }) => key));
}
