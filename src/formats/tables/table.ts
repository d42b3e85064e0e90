import { unguard } from "../cells/guard.ts";
import { decimalMarkOf, type DecimalMark } from "../cells/number.ts";
import { quoted, RecordFault, type Reading } from "../files/reading.ts";
import { LIMITS } from "../../records/limits.ts";

/** Text from CSV. Numbers and booleans too from a workbook, and any value from JSON. */
export type Row = unknown[];

export interface RowBatch {
  rows: Row[];
  lines: ArrayLike<number>;
}

/** Named columns, from any format. */
export interface Table {
  header: string[];
  headerLine: number;
  /** The rows above the header, such as a title or a key. */
  above: Row[];
  /** The first rows below the header, from which the columns are judged. */
  sample: Row[];
  /** Every row below the header. */
  batches: AsyncIterable<RowBatch> | RowBatch[];
  /** What separated the cells, if they came from text. */
  delimiter?: string;
  /** Whether text is exactly as meant, as in JSON, rather than typed into a sheet. */
  exact: boolean;
  /** Set if empty cells and rows are not there at all, as in a workbook. */
  sparse?: boolean;
}

export function isBlank(cell: unknown): boolean {
  return cell === undefined || cell === null || (typeof cell === "string" && cell.trim() === "");
}

/** A cell as text, empty if there is none. */
export function textOf(cell: unknown, exact: boolean, field: string): string {
  if (typeof cell === "string") return exact ? cell : unguard(cell);
  if (typeof cell === "number" || typeof cell === "boolean") return String(cell);
  if (cell === undefined || cell === null) return "";
  throw new RecordFault(`${field} is ${quoted(cell)}, but it must be text.`);
}

/** The text of a cell that may be left out. R writes NA there. */
export function optionalText(cell: unknown, exact: boolean, field: string): string | undefined {
  if (exact ? cell === undefined || cell === null : isBlank(cell) || (typeof cell === "string" && cell.trim() === "NA"))
    return undefined;
  return textOf(cell, exact, field);
}

/** A cell as an id, empty if there is none. */
export function idOf(cell: unknown, exact: boolean, field: string): string {
  const id = textOf(cell, exact, field);
  if (id.length > LIMITS.idLength) throw new RecordFault(`${field} is longer than ${LIMITS.idLength} characters.`);
  if (exact && /\p{Surrogate}/u.test(id)) throw new RecordFault(`${field} is not well-formed Unicode.`);
  if (typeof cell === "number" && Math.abs(cell) > Number.MAX_SAFE_INTEGER)
    throw new RecordFault(`${field} is a number too long to be kept exactly (${cell}). Store it as text.`);
  return id;
}

/** The cells of several columns as one id. */
export function joinedId(row: Row, columns: number[], exact: boolean, field: string): string {
  if (columns.length === 1) return idOf(row[columns[0]], exact, field);
  const parts = columns.map((column) => idOf(row[column], exact, field));
  return idOf(parts.filter(Boolean).join(" "), true, field);
}

/** The file's decimal mark: as the user says, as these columns show, or as is usual beside its delimiter. */
export function decimalMark(table: Table, columns: number[], reading: Reading): DecimalMark | undefined {
  const cells = table.sample.flatMap((row) => columns.map((column) => row[column]));
  const usual = table.delimiter?.startsWith(";") ? undefined : ".";
  return reading.options.decimal ?? decimalMarkOf(cells) ?? usual;
}
