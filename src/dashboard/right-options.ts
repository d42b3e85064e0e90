import type { Item } from "../client/index.ts";
import { answerKey, NO_KEY } from "../records/grading.ts";

/** The keys of the options in each right answer. */
export function rightOptions(item: Item): string[][] {
  const { options, right } = answerKey(item, NO_KEY);
  return right.map((slots) => options.filter(({ slot }) => slots.includes(slot)).map(({ key }) => key));
}
