/** Finds the rows of a matrix that are no learner's: its key, its full marks, further headings, and statistics. */
import { isCredit } from "../cells/credit.ts";
import { isMissing } from "../cells/missing.ts";
import { smallNumber } from "../cells/number.ts";
import { KEY_ROW, MAXIMUM_ROW } from "./header.ts";
import { namesTotals, repeatsHeader } from "./rows.ts";
import { isBlank, type Row, type Table } from "./table.ts";

/** How far to the right a row's name, such as KEY, may stand. */
const LABEL_COLUMNS = 8;
const MOST_HEADING_ROWS = 3;
/** Labels that people are called too. */
const ALSO_A_NAME = /^(?:max|key)$/i;
/** This gives full marks only above the first learner. At the foot it is a sum. */
export const MARKS = /^(?:marks|points|punkte):?$/i;
/** These name a statistic only in a block of such rows at the foot of a sheet, as any may be a name or initials. */
const STATISTIC = /^(?:min(?:imum)?|max(?:imum)?|highest|lowest|sd|mode|range|count|n|facility)[.:]?$/i;

export interface MatrixRows {
  keyRow?: Row;
  maximumRow?: Row;
  /** Why a row is skipped. Undefined for a learner's, and for the two above. */
  skipped: (row: Row) => string | undefined;
}

const textIn = (cell: unknown): string => (isBlank(cell) ? "" : String(cell).trim());

/** Rows of words under the header and above the marks, such as each question's text. */
function headingRows(rows: Row[], named: number[]): Row[] {
  const cellsOf = (row: Row): unknown[] => row.filter((cell, at) => !named.includes(at) && !isMissing(cell));
  const isWords = (cell: unknown): boolean => textIn(cell).length > 3 && !isCredit(cell);
  const count = rows.findIndex((row) => !cellsOf(row).every(isWords) || new Set(cellsOf(row)).size < 2);
  return count > 0 && count <= MOST_HEADING_ROWS && cellsOf(rows[count]).some(isCredit) ? rows.slice(0, count) : [];
}

/** Whether a row could be full marks: it has no 0, and nobody has more. */
function couldBeMaxima(row: Row, others: Row[], named: number[]): boolean {
  const marks = row.flatMap((cell, at) => (named.includes(at) || Number.isNaN(smallNumber(cell)) ? [] : [at]));
  const beaten = marks.filter((at) => others.some((other) => smallNumber(other[at]) > smallNumber(row[at])));
  return marks.length > 0 && beaten.length === 0 && marks.every((at) => smallNumber(row[at]) > 0);
}

/** `named` are the columns that name the learner. */
export function matrixRows(table: Table, named: number[]): MatrixRows {
  const { above, sample } = table;
  const isTotals = (row: Row): boolean => named.some((column) => namesTotals(row[column]));
  const isStatistic = (row: Row): boolean => isTotals(row) || named.some((at) => STATISTIC.test(textIn(row[at])));
  const foot = sample.slice(sample.findLastIndex((row) => !isStatistic(row)) + 1);
  const statistics = new Set(foot.some(isTotals) ? foot : []);

  const labelOf = (row: Row, label: RegExp): string | undefined =>
    row
      .slice(0, LABEL_COLUMNS)
      .map(textIn)
      .find((text, at) => label.test(text) && (named.includes(at) || row.slice(0, at).every(isBlank)));
  const body = sample.filter((row) => !statistics.has(row) && !isTotals(row));
  const hasTwoNames = (row: Row): boolean =>
    named.filter((at) => /\p{L}/u.test(textIn(row[at]))).length > 1 && new Set(named.map((at) => row[at])).size > 1;
  const labelled = (label: RegExp, fits: (row: Row) => boolean): Row | undefined => {
    const rows = [...above, ...sample].filter((row) => labelOf(row, label) !== undefined);
    return (
      rows.find((row) => above.includes(row) || !ALSO_A_NAME.test(labelOf(row, label)!)) ??
      rows.find((row) => !hasTwoNames(row) && fits(row))
    );
  };
  const keyRow = labelled(KEY_ROW, () => true);
  const headings = new Set(keyRow ? [] : headingRows(body, named));
  const marked = body.filter((row) => row !== keyRow && !headings.has(row));
  const maximumRow =
    labelled(MAXIMUM_ROW, (row) => statistics.has(row) || (!keyRow && couldBeMaxima(row, marked, named))) ??
    marked.slice(0, 1).find((row) => labelOf(row, MARKS));

  return {
    keyRow,
    maximumRow,
    skipped(row) {
      if (row === keyRow || row === maximumRow) return undefined;
      if (isTotals(row) || statistics.has(row)) return "a row of totals or averages";
      if (repeatsHeader(row, table)) return "the header again";
      return headings.has(row) ? "a further row of headings" : undefined;
    },
  };
}
