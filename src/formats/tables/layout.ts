import type { Contents } from "../files/contents.ts";
import type { Reading } from "../files/reading.ts";
import { findColumns } from "./columns.ts";
import { readLearners } from "./learners.ts";
import { lacksColumn, longReader, responseColumns } from "./long.ts";
import { ITEM_NAMES, LEARNER_NAMES } from "./names.ts";
import { readRows } from "./rows.ts";
import type { Table } from "./table.ts";

export type Layout = "long" | "wide" | "items" | "learners";

/** What a table holds, judged by its columns. `wanted` settles what they leave open. */
export function layoutOf(table: Table, wanted: Contents["kind"] | undefined, reading: Reading): Layout {
  const response = responseColumns(table, reading);
  if (response.learner >= 0 && response.item >= 0) return "long";
  if (response.learner >= 0) return findColumns(table, LEARNER_NAMES, reading).ability >= 0 ? "learners" : "wide";
  if (wanted === "items") return "items";
  const { id, correct, ...item } = { ...findColumns(table, ITEM_NAMES, reading), correct: response.correct };
  const described = Object.values(item).some((column) => column >= 0);
  if (described || (id >= 0 && correct < 0 && table.header.length === 1)) return "items";
  return response.item >= 0 ? "long" : "wide";
}

export async function readTable(table: Table, layout: Layout, reading: Reading): Promise<Contents> {
  switch (layout) {
    case "long": {
      const read = longReader(table, responseColumns(table, reading), reading);
      return { kind: "responses", batches: readRows(table, read, reading), items: [] };
    }
    case "wide":
      throw lacksColumn("item", table, reading);
    case "items":
      return { kind: "items", items: await (await import("./item-sheet.ts")).readItemSheet(table, reading) };
    case "learners":
      return { kind: "learners", learners: await readLearners(table, reading) };
  }
}
