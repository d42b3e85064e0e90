import readXlsx from "read-excel-file/universal";
import { DAY_ZERO } from "../cells/date.ts";
import type { Reading } from "../files/reading.ts";
import { listed } from "../files/summary.ts";
import { findHeader, openTable } from "./header.ts";
import type { RowBatch, Table } from "./table.ts";

const BATCH_ROWS = 2000;

function dateText(date: Date): string {
  const time = date.getTime();
  if (Number.isNaN(time)) return "#VALUE!";
  // A day's fraction is not exact, and comes back a millisecond short.
  const rounded = (time + 1) % 1000 === 0 ? time + 1 : time;
  const text = new Date(rounded).toISOString();
  // A time of day or a duration is stored as a moment just after day 0.
  return time < Date.UTC(1900, 0, 31) ? Math.floor((rounded - DAY_ZERO) / 3_600_000) + text.slice(13, -1) : text;
}

/** Opens the sheet that the user names, or else the first with a header that means something. */
export async function openWorkbook(bytes: Uint8Array<ArrayBuffer>, reading: Reading): Promise<Table> {
  const all = await readXlsx(bytes.buffer, { trim: false }).catch((error: Error) => {
    throw reading.fault(`cannot be read as a workbook (${error.message}). Save it again as .xlsx or CSV.`);
  });
  const sheets = all.filter(({ data }) => data.length > 0);
  if (sheets.length === 0) throw reading.fault("is empty.");
  const names = sheets.map(({ sheet }) => `"${sheet}"`);
  const wanted = reading.options.sheet?.toLowerCase();
  const withNames = (least: number): (typeof sheets)[0] | undefined =>
    sheets.find(({ data }) => findHeader(data, reading).known >= least && data.some((row) => row.length > 1));
  const chosen = wanted
    ? sheets.find(({ sheet }) => sheet.toLowerCase() === wanted)
    : (withNames(2) ?? withNames(1) ?? sheets[0]);
  if (!chosen) throw reading.fault(`has no sheet "${reading.options.sheet}". Its sheets are ${listed(names)}.`);
  if (!wanted && sheets.length > 1)
    reading.note(`Of the sheets ${listed(names)}, only "${chosen.sheet}" was read. To choose, pass --sheet.`);
  reading.summary.format = "xlsx";

  async function* batches(data: unknown[][]): AsyncIterable<RowBatch> {
    for (let start = 0; start < data.length; start += BATCH_ROWS) {
      const rows = data
        .slice(start, start + BATCH_ROWS)
        .map((row) => row.map((cell) => (cell instanceof Date ? dateText(cell) : cell)));
      yield { rows, lines: rows.map((_, index) => start + index + 1) };
    }
  }
  return openTable(batches(chosen.data), reading);
}
