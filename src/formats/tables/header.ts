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
  const widths = top.map(filled);
  const known = top.map(
    (row) => new Set(row.filter((cell) => typeof cell === "string" && isKnownName(cell, reading.options.map))).size,
  );
  const widest = Math.max(0, ...widths);
  let index = top.findIndex((_, row) => known[row] >= 2 && widths[row] * 2 >= widest);
  // A row of group names may stand above the names themselves.
  if (index >= 0 && known[index + 1] > known[index] && widths[index + 1] > widths[index]) index++;
  // A matrix names its items as it likes, and may leave its corner empty.
  if (index < 0) index = top.findIndex((_, row) => known[row] > 0 && widths[row] === widest);
  if (index < 0) index = widths.findIndex((width) => width > 0 && width >= (widest > 2 ? widest - 1 : widest));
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
