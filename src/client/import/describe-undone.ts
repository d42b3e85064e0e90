import type { Undone } from "../../api/imports.ts";
import { counted } from "../../records/text.ts";

/** What undoing an import did, for people. */
export function describeUndone({ id, file = id, items: { restored, removed, kept } }: Undone): string {
  return [
    `The import of ${file} is undone.`,
    restored > 0 && `Put back ${counted(restored, "item")}.`,
    removed > 0 && `Removed ${counted(removed, "item")}.`,
    kept > 0 && `Kept ${counted(kept, "item")} with other responses or later edits.`,
  ]
    .filter(Boolean)
    .join(" ");
}
