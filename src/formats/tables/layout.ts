import { isCredit } from "../cells/credit.ts";
import { isMissing } from "../cells/missing.ts";
import { smallNumber } from "../cells/number.ts";
import type { Contents } from "../files/contents.ts";
import type { Reading } from "../files/reading.ts";
import { logOptions, recogniseReport, withMoodleHeadings } from "../reports/recognise.ts";
import { findColumns } from "./columns.ts";
import { readLearners } from "./learners.ts";
import { longReader, responseColumns } from "./long.ts";
import { ITEM_NAMES, LEARNER_NAMES } from "./names.ts";
import { readRows } from "./rows.ts";
import { cellsOf } from "./question-columns.ts";
import type { Table } from "./table.ts";
import { checkNotResults, looksTurned, turned } from "./turned.ts";
import { wideReader } from "./wide.ts";

export type Layout = "long" | "wide" | "turned" | "report" | "items" | "learners";

/** Whether the columns describe items. In `id, group, q1, q2` they do not, nor in a matrix of items named a, b and c. */
function describesItems(table: Table, reading: Reading): boolean {
  const { id, group, set, step, topics, label, a, b, c, d, ...telling } = findColumns(table, ITEM_NAMES, reading);
  if (Object.values(telling).some((column) => column >= 0)) return true;
  const holds = (column: number, test: (cell: unknown) => boolean): boolean =>
    table.sample.every((row) => isMissing(row[column]) || test(row[column]));
  if (b >= 0 || d >= 0)
    return (
      ![a, b, c, d].every((column) => holds(column, (cell) => [0, 1].includes(smallNumber(cell)))) ||
      table.sample.length === 0
    );
  const others = [...table.header.keys()].filter(
    (at) => table.header[at] !== "" && ![id, group, set, step, topics, label].includes(at),
  );
  const answered = (cell: unknown): boolean => isCredit(cell) || /^\s*[a-z]\s*$/i.test(String(cell));
  // A matrix may have words among its marks, such as "absent".
  const mostlyAnswered = (column: number): boolean => {
    const cells = cellsOf(table.sample, [column]);
    return cells.filter(answered).length * 2 >= cells.length;
  };
  return id >= 0 && others.filter(mostlyAnswered).length < 2;
}

/** What a table holds, judged by its columns. `wanted` settles what they leave open. */
export function layoutOf(table: Table, wanted: Contents["kind"] | undefined, reading: Reading): Layout {
  const { transpose, itemColumns, map } = reading.options;
  if (transpose) return "turned";
  if (itemColumns !== undefined) return "wide";
  if (!map?.item && recogniseReport(withMoodleHeadings(table))) return "report";
  if (wanted !== "items" && !map && looksTurned(table))
    throw reading.fault(
      'the items seem to run down the side, and the learners along the top. If so, pass --transpose. If the columns are the items, pass --item-columns "*". To read only the questions, pass --map id=COLUMN or --map stem=COLUMN.',
      table.headerLine,
    );
  reading.options = logOptions(table, reading);
  const { learner, item, score, correct, marks, answer } = responseColumns(table, reading);
  const { stem, options, b } = findColumns(table, ITEM_NAMES, reading);
  const scored = score >= 0 || correct >= 0 || marks >= 0;
  // An author's sheet may have a subject, points and a column "correct" too, but it has each question once.
  const once = new Set(table.sample.map((row) => row[stem])).size * 2 > table.sample.length;
  const authored = options >= 0 || b >= 0 || (stem >= 0 && once && score < 0);
  const person = learner >= 0 && !(authored && /^(?:subject|name|id)$/i.test(table.header[learner]));
  if (person && item >= 0 && (scored || answer >= 0 || wanted !== "items")) return "long";
  if (person && item < 0) return findColumns(table, LEARNER_NAMES, reading).ability >= 0 ? "learners" : "wide";
  if (wanted === "items") return "items";
  if (item >= 0 && scored && !authored) return "long";
  if (!describesItems(table, reading)) return item >= 0 ? "long" : "wide";
  if (!map?.id && !map?.stem) checkNotResults(table, reading);
  return "items";
}

export async function readTable(table: Table, layout: Layout, reading: Reading): Promise<Contents> {
  switch (layout) {
    case "long": {
      const read = longReader(table, responseColumns(table, reading), reading);
      return { kind: "responses", batches: readRows(table, read, reading), items: [] };
    }
    case "wide":
      return {
        kind: "responses",
        batches: readRows(table, wideReader(table, reading), reading),
        items: [],
        quiz: true,
      };
    case "turned":
      return readTable(await turned(table, reading), "wide", reading);
    case "report": {
      const headed = withMoodleHeadings(table);
      return (await import("../reports/read-report.ts")).readReport(headed, recogniseReport(headed)!, reading);
    }
    case "items":
      return { kind: "items", items: await (await import("./item-sheet.ts")).readItemSheet(table, reading) };
    case "learners":
      return { kind: "learners", learners: await readLearners(table, reading) };
  }
}
