import * as z from "zod";
import { itemSchema } from "../../records/item.ts";
import { LIMITS } from "../../records/limits.ts";
import type { FileItem } from "./contents.ts";

import { quoted, RecordFault, type Reading } from "./reading.ts";

const RENAMES_NOTED = 12;
const fileItemSchema = itemSchema.extend({ fold: z.int().min(0).optional() });

/** The items of one file: valid, and each id once. A second item with one id gets a number after it. */
export class ItemList {
  readonly items: FileItem[] = [];
  private readonly contents = new Set<string>();
  private readonly uses = new Map<string, number>();
  private renamed = 0;

  constructor(private readonly reading: Reading) {}

  add(fields: object, position: number): void {
    const { data: item, error } = fileItemSchema.safeParse(fields);
    if (error) throw new RecordFault(`${error.issues[0].path.join(".")}: ${error.issues[0].message}.`);
    const content = JSON.stringify(item);
    if (this.contents.has(content)) return this.reading.skip("the same item again", position);
    this.contents.add(content);
    const given = item.id;
    while (this.uses.has(item.id)) {
      const count = this.uses.get(given)! + 1;
      this.uses.set(given, count);
      item.id = `${given.slice(0, LIMITS.idLength - 12).replace(/\p{Surrogate}$/u, "")} (${count})`;
    }
    if (item.id !== given && this.renamed++ < RENAMES_NOTED)
      this.reading.note(
        `The id ${quoted(given)} is taken, so the item at ${this.reading.unit} ${position} is ${quoted(item.id)}.`,
      );
    this.uses.set(item.id, 1);
    if (this.items.length === LIMITS.itemsPerBank)
      throw new RecordFault(
        `there are more than ${LIMITS.itemsPerBank} items, which is the most that a file may hold.`,
      );
    this.items.push(item);
  }
}
