import { EMPTY_TEXT, guard } from "./cells/guard.ts";

/** The columns of a file of responses. */
export const RESPONSE_COLUMNS = [
  "id",
  "learner",
  "item",
  "score",
  "correct",
  "marks",
  "max_marks",
  "min_marks",
  "answer",
  "omitted",
  "time_ms",
  "at",
  "topic",
  "session",
  "cohort",
  "hints",
  "attempt",
  "variant",
  "metadata",
  "graded_by_key",
  "void",
];

/** The columns of a file of items. Lists and objects are written as JSON. */
export const ITEM_COLUMNS = [
  "id",
  "passage",
  "stem",
  "options",
  "answer",
  "also_accept",
  "case_sensitive",
  "tolerance",
  "topics",
  "group",
  "family",
  "set",
  "step",
  "label",
  "ratings",
  "facility",
  "parameters",
  "traces",
  "metadata",
  "retired",
  "dismissed",
];

function csvCell(value: unknown): string {
  if (value === undefined || value === null) return "";
  if (typeof value === "number") return Number.isFinite(value) ? String(value) : "";
  const text = typeof value === "string" ? guard(value) : JSON.stringify(value);
  // A spreadsheet set up for another country splits at semicolons or tabs, and would find a formula after one.
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** One line of CSV, with its line end. No text becomes a formula in a spreadsheet, and the reader gives it back exactly. */
export function csvLine(cells: readonly unknown[]): string {
  return `${cells.map(csvCell).join(",")}\n`;
}

/** A whole CSV file. */
export function csvText(header: readonly string[], rows: readonly (readonly unknown[])[]): string {
  return csvLine(header) + rows.map(csvLine).join("");
}

export interface RecordWriter {
  /** What the file begins with. */
  header: string;
  line(record: object): string;
}

/** Writes records one at a time: as CSV with these columns, or as JSON Lines with every field. */
export function recordWriter(format: "csv" | "jsonl", columns: readonly string[]): RecordWriter {
  if (format === "jsonl") return { header: "", line: (record) => `${JSON.stringify(record)}\n` };
  return {
    header: csvLine(columns),
    line(record) {
      const fields = record as Record<string, unknown>;
      // An answer that was left empty is wrong, and an empty cell is no answer at all.
      const cell = (column: string): string =>
        column === "answer" && fields.answer === "" ? EMPTY_TEXT : csvCell(fields[column]);
      return `${columns.map(cell).join(",")}\n`;
    },
  };
}
