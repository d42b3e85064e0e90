import * as z from "zod";
import { itemSchema } from "../../records/item.ts";
import { LIMITS } from "../../records/limits.ts";
import type { FileItem } from "./contents.ts";

import { quoted, RecordFault, type Reading } from "./reading.ts";

const fileItemSchema = itemSchema.extend({ fold: z.int().min(0).optional() });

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
