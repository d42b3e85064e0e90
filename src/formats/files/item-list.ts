import * as z from "zod";
import { hash53 } from "../../records/hash.ts";
import { itemSchema, type Item } from "../../records/item.ts";
import { LIMITS } from "../../records/limits.ts";
import type { FileItem } from "./contents.ts";

import { quoted, RecordFault, type Reading } from "./reading.ts";

const fileItemSchema = itemSchema.extend({ fold: z.int().min(0).optional() });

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

/** The items of one file: valid, and each id once. */
export class ItemList {
  readonly items: FileItem[] = [];
  private readonly seen = new Map<string, { item: FileItem; position: number }>();

  constructor(private readonly reading: Reading) {}

  has(id: string): boolean {
    return this.seen.has(id);
  }

  add(fields: object, position: number): void {
    const { data: item, error } = fileItemSchema.safeParse(fields);
    if (error) throw new RecordFault(`${error.issues[0].path.join(".")}: ${error.issues[0].message}.`);
    const first = this.seen.get(item.id);
    if (first && JSON.stringify(first.item) === JSON.stringify(item))
      return this.reading.skip("the same item again", position);
    if (first)
      throw new RecordFault(
        `the id ${quoted(item.id)} belongs to another item, at ${this.reading.unit} ${first.position}.`,
      );
    if (this.items.length === LIMITS.itemsPerBank)
      throw new RecordFault(`there are more than ${LIMITS.itemsPerBank} items, which is the most that a bank holds.`);
    this.seen.set(item.id, { item, position });
    this.items.push(item);
  }
}
