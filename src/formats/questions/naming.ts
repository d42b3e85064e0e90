import { hash53 } from "../../records/hash.ts";
import type { Item } from "../../records/item.ts";

/** An id for an item that has none, which is the same in any file and at any place in it. */
export function textId({ passage, stem, options }: Omit<Item, "id">): string {
  // A word processor changes spaces and quotes behind its author's back.
  const plain = (text = ""): string =>
    text
      .normalize("NFKC")
      .replace(/[\s"'‘’“”]/g, "")
      .replace(/[–—]/g, "-");
  const text = JSON.stringify([plain(passage), plain(stem), options?.map((option) => plain(option.text)).sort()]);
  return `q-${hash53(text).toString(36)}`;
}

export interface Option {
  key: string;
  text: string;
}

export function optionLetter(index: number): string {
  return String.fromCharCode(65 + index);
}

/** Options keyed A, B, C and so on. */
export function lettered(texts: string[]): Option[] {
  return texts.map((text, index) => ({ key: optionLetter(index), text }));
}
