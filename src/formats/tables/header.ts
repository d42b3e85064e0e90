import { isCredit } from "../cells/credit.ts";
import { unguard } from "../cells/guard.ts";
import { isMissing } from "../cells/missing.ts";
import { peek } from "../files/source.ts";
import type { Reading } from "../files/reading.ts";
import { isKnownName, ITEM_NAMES, nameKey, nameKeys } from "./names.ts";
import { isBlank, type Row, type RowBatch, type Table } from "./table.ts";

/** How far down a header may lie, below titles and export details. */
export const HEADER_ROWS = 50;
export const SAMPLE_ROWS = 1000;

export const KEY_ROW = /^(?:answer ?key|key|correct answers?):?$/i;
const MARKS = "(?:marks?|points?|pts|score|punkte|punktzahl|punti|puntos|pontos|punten)";
export const MAXIMUM_ROW = new RegExp(
  `^(?:max(?:\\.|imum|imale?)?(?:[ _]?${MARKS})?|(?:full|possible|available) ${MARKS}|(?:${MARKS}|total) (?:possible|available|max\\.?)|out of|barème):?$`,
  "i",
);

/** Whether a row gives each item's key or full marks. It may stand above the header as well as below. */
function isKeyRow(row: Row): boolean {
  const [label, ...cells] = row.filter((cell) => !isBlank(cell)).map((cell) => String(cell).trim());
  return (
    (KEY_ROW.test(label) || MAXIMUM_ROW.test(label)) &&
    cells.filter((cell) => /^(?:[a-h,]+|[\d.,]+)$/i.test(cell)).length >= Math.max(2, cells.length - 1) &&
    !cells.some((cell) => cell.length > 1 && isKnownName(cell))
  );
}

const PARAMETERS = nameKeys(`${ITEM_NAMES.a} ${ITEM_NAMES.b} ${ITEM_NAMES.c} ${ITEM_NAMES.d} ${ITEM_NAMES.difficulty}`);

const extent = (row: Row): number => row.findLastIndex((cell) => !isBlank(cell)) + 1;

/** Whether a row is a name and then mostly outcomes or letters. */
function holdsAnswers(row: Row = []): boolean {
  const cells = row.slice(1, extent(row));
  const answers = cells.filter((cell) => isMissing(cell) || isCredit(cell) || String(cell).trim().length === 1);
  return !isBlank(row[0]) && answers.length * 2 >= Math.max(1, cells.length);
}

/** Whether the header is one cell short, as R writes it above rows that begin with their names. */
function hasRowNames(header: string[], sample: Row[], known: number): boolean {
  const width = extent(header);
  const rows = sample.filter((row) => extent(row) > 1);
  const full = rows.filter((row) => extent(row) === width + 1).length;
  if (full * 2 <= rows.length || header[0] === "" || new Set(rows.map((row) => row[0])).size < rows.length)
    return false;
  // It may as well be the last heading that is missing, as in "Who,q1,q2".
  if (known === 0) return /\d/.test(header[0]) === /\d/.test(header[1]);
  if (PARAMETERS.includes(nameKey(header[0]))) return !isCredit(rows[0][0]);
  const numbered = rows.length > 1 && rows.every((row, index) => row[0] === String(index + 1));
  return numbered && rows.some((row) => !/^[01]?$/.test(String(row[1])));
}

const filled = (row: Row): number => row.filter((cell) => !isBlank(cell)).length;

/** Which row is the header, and how many of its names are known. */
export function findHeader(rows: Row[], reading: Reading): { index: number; known: number } {
  const top = rows.slice(0, HEADER_ROWS);
  // "Course:, Algebra" is a detail of the export, however wide it is.
  const isDetail = (row: Row): boolean => typeof row[0] === "string" && row[0].trimEnd().endsWith(":");
  const widths = top.map((row) =>
    isKeyRow(row) || (isDetail(row) && !row.every((cell) => isDetail([cell]))) ? 1 : filled(row),
  );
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
  const aboveRowNames = (row: number): boolean => {
    const next = top.findIndex((below, at) => at > row && filled(below) > 1);
    return widths[row] > 1 && widths[row] === widest - 1 && known[next] === 0 && holdsAnswers(top[next]);
  };
  if (index < 0) index = widths.findIndex((width, row) => spans(width, row) || aboveRowNames(row));
  return { index, known: known[index] ?? 0 };
}

/** Makes a table of a sheet's rows, leaving out what stands above its header. */
export async function openTable(sheet: AsyncIterable<RowBatch>, reading: Reading, delimiter?: string): Promise<Table> {
  const { head, all } = await peek(sheet, (seen) => seen.reduce((n, { rows }) => n + rows.length, 0) > SAMPLE_ROWS);
  const rows = head.flatMap((batch) => batch.rows.slice(0, SAMPLE_ROWS));
  const lines = head.flatMap((batch) => Array.from(batch.lines).slice(0, SAMPLE_ROWS));
  const { index, known } = findHeader(rows, reading);
  if (index < 0) throw reading.fault("is empty.");
  for (let row = 0; row < index; row++)
    if (filled(rows[row]) > 0 && !isKeyRow(rows[row])) reading.skip("above the header", lines[row]);

  async function* below(): AsyncIterable<RowBatch> {
    let skip = index + 1;
    for await (const batch of all) {
      yield skip > 0 ? { rows: batch.rows.slice(skip), lines: Array.from(batch.lines).slice(skip) } : batch;
      skip -= batch.rows.length;
    }
  }
  const header = Array.from(rows[index], (cell) => (isBlank(cell) ? "" : unguard(String(cell))));
  const sample = rows.slice(index + 1, SAMPLE_ROWS).filter((row) => filled(row) > 0);
  if (delimiter !== undefined && hasRowNames(header, sample, known)) header.unshift("");
  const above = rows.slice(0, index);
  return {
    header,
    headerLine: lines[index],
    above,
    sample,
    batches: below(),
    delimiter,
    exact: false,
    sparse: delimiter === undefined,
  };
}
