import { isCredit } from "../cells/credit.ts";
import { unguard } from "../cells/guard.ts";
import { peek } from "../files/peek.ts";
import type { Reading } from "../files/reading.ts";
import { isKnownName } from "./names.ts";
import { isBlank, type Row, type RowBatch, type Table } from "./table.ts";

/** How far down a header may lie, below titles and export details. */
export const HEADER_ROWS = 50;
export const SAMPLE_ROWS = 1000;

const filled = (row: Row): number => row.filter((cell) => !isBlank(cell)).length;

/** Which row is the header, and how many of its names are known. */
export function findHeader(rows: Row[], reading: Reading): { index: number; known: number } {
  const top = rows.slice(0, HEADER_ROWS);
  // "Course:, Algebra" is a detail of the export, however wide it is.
  const isDetail = (row: Row): boolean => typeof row[0] === "string" && row[0].trimEnd().endsWith(":");
  const widths = top.map((row) => (isDetail(row) && !row.every((cell) => isDetail([cell])) ? 1 : filled(row)));
  // Letters and yes or no are as likely a row of answers.
  const isName = (cell: unknown): boolean =>
    typeof cell === "string" && cell.trim().length > 1 && !isCredit(cell) && isKnownName(cell, reading.options.map);
  const widest = Math.max(0, ...widths);
  const known = top.map((row, index) => (widths[index] * 2 >= widest ? new Set(row.filter(isName)).size : 0));
  const most = Math.max(0, ...known);
  let index = most >= 2 ? known.indexOf(most) : -1;
  // A matrix names its items as it likes, and may leave its corner empty.
  const spans = (width: number, row: number): boolean =>
    width > 0 &&
    (width === widest || (width === widest - 1 && (isBlank(top[row][0]) || (known[row] > 0 && width > 2))));
  if (index < 0) index = widths.findIndex(spans);
  return { index, known: known[index] ?? 0 };
}

/** Makes a table of a sheet's rows, leaving out what stands above its header. */
export async function openTable(sheet: AsyncIterable<RowBatch>, reading: Reading, delimiter?: string): Promise<Table> {
  const { head, all } = await peek(sheet, (seen) => seen.reduce((n, { rows }) => n + rows.length, 0) > SAMPLE_ROWS);
  const rows = head.flatMap((batch) => batch.rows.slice(0, SAMPLE_ROWS));
  const lines = head.flatMap((batch) => Array.from(batch.lines).slice(0, SAMPLE_ROWS));
  const { index } = findHeader(rows, reading);
  if (index < 0) throw reading.fault("is empty.");
  for (let row = 0; row < index; row++) if (filled(rows[row]) > 0) reading.skip("above the header", lines[row]);

  async function* below(): AsyncIterable<RowBatch> {
    let above = index + 1;
    for await (const batch of all) {
      yield above > 0 ? { rows: batch.rows.slice(above), lines: Array.from(batch.lines).slice(above) } : batch;
      above -= batch.rows.length;
    }
  }
  const header = rows[index].map((cell) => (isBlank(cell) ? "" : unguard(String(cell))));
  const sample = rows.slice(index + 1, SAMPLE_ROWS).filter((row) => filled(row) > 0);
  return { header, headerLine: lines[index], sample, batches: below(), delimiter, exact: false };
}
