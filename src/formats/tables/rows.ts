import { RecordFault, RowFaults, type Reading } from "../files/reading.ts";
import { oneLine } from "../files/summary.ts";
import { isBlank, textOf, type Row, type Table } from "./table.ts";

/** Reads one row, and adds its records to `into`. */
export type RowReader<T> = (row: Row, line: number, into: T[]) => void;

const MOST_FAULTS = 100;
const TOTALS =
  /^(?:(?:grand|overall|group|class) )?(?:totals?|sum|average|mean|median|standard deviation|std?\.? ?dev\.?|%|percent(?:age)?|(?:%|percent|number|total) (?:correct|right)|summe|durchschnitt|mittelwert|moyenne|promedio):?$/i;

const UNIT = /^(?:[([].{0,20}[)\]]|ms|s|secs?|seconds|%|points|pts|marks|logits?|utc|-)$/i;

/** Whether this is what a row of totals has in place of a name. */
export function namesTotals(cell: unknown): boolean {
  return typeof cell === "string" && TOTALS.test(cell.trim());
}

export function repeatsHeader(row: Row, { header }: Table): boolean {
  return header.every(
    (name, column) => (typeof row[column] === "object" ? "" : textOf(row[column], false, name)) === name,
  );
}

/** Passes over a row that is no record, such as an empty one. Asked only of rows that could not be read. */
function passOver(row: Row, line: number, table: Table, reading: Reading): boolean {
  if (table.exact) return false;
  const cells = row.filter((cell) => !isBlank(cell)).map((cell) => String(cell).trim());
  if (cells.length === 0 || (cells.length === 1 && cells[0] === "```")) return true;
  if (repeatsHeader(row, table)) reading.skip("the header again", line);
  else if (cells.some(namesTotals) && row.some(isBlank)) reading.skip("a row of totals or averages", line);
  else if (line === table.headerLine + 1 && cells.every((cell) => UNIT.test(cell)))
    reading.skip("a row of units", line);
  else return false;
  return true;
}

function checkWidth(row: Row, { header, delimiter }: Table): void {
  if (delimiter === undefined || row.slice(header.length).every(isBlank)) return;
  throw new RecordFault(
    `the row has ${row.length} cells, but the header has ${header.length}. Put quotes around a cell that holds "${delimiter}".`,
  );
}

/** The records of a table, a batch at a time. From its first bad row on, it is read only to find the others. */
export async function* readRows<T>(table: Table, read: RowReader<T>, reading: Reading): AsyncIterable<T[]> {
  const width = table.header.length;
  const faults: RowFaults["rows"] = [];
  const refusal = (complete: boolean): Error =>
    new RowFaults(
      faults,
      faults.map(({ line, detail }) => reading.fault(detail, line).message),
      complete,
    );
  const readBatch = (rows: Row[], lines: ArrayLike<number>): T[] => {
    const records: T[] = [];
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      try {
        if (row.length > width) checkWidth(row, table);
        read(row, lines[index], records);
      } catch (error) {
        if (!(error instanceof RecordFault)) throw error;
        if (passOver(row, lines[index], table, reading)) continue;
        if (faults.push({ line: lines[index], detail: oneLine(error.message) }) === MOST_FAULTS) throw refusal(false);
      }
    }
    return records;
  };
  for await (const { rows, lines } of table.batches) {
    const records = readBatch(rows, lines);
    if (faults.length === 0) yield records;
  }
  if (faults.length > 0) throw refusal(true);
}

export async function readAllRows<T>(table: Table, read: RowReader<T>, reading: Reading): Promise<T[]> {
  const batches: T[][] = [];
  for await (const batch of readRows(table, read, reading)) batches.push(batch);
  return batches.flat();
}
