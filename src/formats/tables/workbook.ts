import type { Reading } from "../files/reading.ts";
import { listed } from "../files/summary.ts";
import { recogniseReport } from "../reports/recognise.ts";
import { findHeader, HEADER_ROWS, openTable } from "./header.ts";
import { textOf, type Row, type RowBatch, type Table } from "./table.ts";
import { Workbook, type FilledRow } from "./xlsx.ts";

const BATCH_ROWS = 2000;
/** So many empty columns part a table from what is written beside it. */
const WIDE_GAP = 10;

/** Where each column goes once the empty ones are closed up, and notes far off to the side are left out. */
function columnPlaces(rows: FilledRow[]): { places: Map<number, number>; strays: number } {
  const heights = new Map<number, number>();
  for (const { columns } of rows) for (const column of columns) heights.set(column, (heights.get(column) ?? 0) + 1);
  const blocks: number[][] = [];
  for (const column of [...heights.keys()].sort((x, y) => x - y)) {
    if (column - (blocks.at(-1)?.at(-1) ?? -Infinity) > WIDE_GAP) blocks.push([]);
    blocks.at(-1)!.push(column);
  }
  const cells = blocks.map((block) => block.reduce((sum, column) => sum + heights.get(column)!, 0));
  const main = cells.indexOf(Math.max(...cells));
  const kept = blocks.filter(
    (block, at) => at === main || block.some((column) => heights.get(column)! * 2 > rows.length),
  );
  const places = new Map(kept.flat().map((column, place) => [column, place]));
  return { places, strays: cells.reduce((sum, count, at) => sum + (kept.includes(blocks[at]) ? 0 : count), 0) };
}

function placed(rows: FilledRow[], places: Map<number, number>): RowBatch {
  const batch = { rows: [] as Row[], lines: [] as number[] };
  for (const { line, columns, values } of rows) {
    const row: Row = [];
    for (const [index, column] of columns.entries()) if (places.has(column)) row[places.get(column)!] = values[index];
    if (row.length > 0) batch.lines[batch.rows.push(row) - 1] = line;
  }
  return batch;
}

/** How surely a sheet is the one to read: 3 for a product's report, and else by the names in its header, up to 2. */
function promise(top: FilledRow[], reading: Reading): number {
  const { rows } = placed(top, columnPlaces(top).places);
  if (!rows.some((row) => row.length > 1)) return 0;
  const { index, known } = findHeader(rows, reading);
  const header = Array.from(rows[index] ?? [], (cell) => textOf(cell, false, "a heading"));
  return recogniseReport({ header, sample: rows.slice(index + 1) }) ? 3 : Math.min(known, 2);
}

/** Opens the sheet that the user names, or else the first with a header that means something. */
export function openWorkbook(part: (name: string) => Uint8Array | undefined, reading: Reading): Promise<Table> {
  const workbook = new Workbook(part);
  if (workbook.sheets.length === 0)
    throw reading.fault("cannot be read as a workbook, as it lists no sheets. Save it again as .xlsx or CSV.");
  const sheets = workbook.sheets
    .map((sheet) => ({ ...sheet, top: workbook.rows(sheet, HEADER_ROWS) }))
    .filter(({ top }) => top.length > 0);
  if (sheets.length === 0) throw reading.fault("is empty.");
  const names = sheets.map(({ name }) => `"${name}"`);
  const wanted = reading.options.sheet?.toLowerCase();
  const promises = sheets.map(({ top }) => promise(top, reading));
  const chosen = wanted
    ? sheets.find(({ name }) => name.toLowerCase() === wanted)
    : sheets[promises.indexOf(Math.max(...promises))];
  if (!chosen) throw reading.fault(`has no sheet "${reading.options.sheet}". Its sheets are ${listed(names)}.`);
  if (!wanted && sheets.length > 1)
    reading.note(`Of the sheets ${listed(names)}, only "${chosen.name}" was read. To choose, pass --sheet.`);
  reading.summary.format = "xlsx";

  const rows = workbook.rows(chosen);
  const { places, strays } = columnPlaces(rows);
  if (strays > 0) reading.note(`Cells far to the side of the table were not read: ${strays}.`);
  async function* batches(): AsyncIterable<RowBatch> {
    for (let start = 0; start < rows.length; start += BATCH_ROWS)
      yield placed(rows.slice(start, start + BATCH_ROWS), places);
  }
  return openTable(batches(), reading);
}
