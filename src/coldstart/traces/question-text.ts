import type { Item } from "../../records/item.ts";

export type Question = Pick<Item, "passage" | "stem" | "options">;

/** What a learner sees of an item: its passage, stem and options, and never its key or label. */
export function questionText({ passage, stem, options = [] }: Question): string {
  const choices = options.map(({ key, text }) => `(${key}) ${text}`).join("\n");
  return [passage, stem, choices].filter((part) => part?.trim()).join("\n\n");
}
