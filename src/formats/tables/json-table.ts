import type { FileResponse } from "../files/contents.ts";
import { isObject, type JsonObject, type RecordBatch } from "../files/json.ts";
import type { Reading } from "../files/reading.ts";
import { SAMPLE_ROWS } from "./header.ts";
import { longReader, responseColumns } from "./long.ts";
import { readRows, type RowReader } from "./rows.ts";
import type { Row, Table } from "./table.ts";

const MOST_KEYS = 5000;

/** Beside a `difficulty` that is a belief, these are what a bank has measured, not what was submitted. */
const READ_BACK = new Set(["difficulty", "discrimination", "guessing", "level", "responses", "apme", "prior", "flags"]);

function rowOf(record: JsonObject, columns: Map<string, number>): Row {
  const row: Row = [];
  const measured = isObject(record.difficulty);
  for (const key in record) {
    if (measured && READ_BACK.has(key)) continue;
    if (!columns.has(key)) columns.set(key, columns.size);
    row[columns.get(key)!] = record[key];
  }
  return row;
}

/** Records as a table with a column for each key. `columns` holds the keys met so far, and gains the new ones. */
export function jsonTable(batches: RecordBatch[], reading: Reading, columns = new Map<string, number>()): Table {
  const rows = batches.map(({ records, lines }) => ({
    lines,
    rows: records.map((record, index) => {
      if (columns.size > MOST_KEYS)
        throw reading.fault(`the records have over ${MOST_KEYS} different keys.`, lines[index]);
      return rowOf(record, columns);
    }),
  }));
  const sample = rows.flatMap((batch) => batch.rows).slice(0, SAMPLE_ROWS);
  return {
    header: [...columns.keys()],
    headerLine: batches[0].lines[0],
    above: [],
    sample,
    batches: rows,
    exact: true,
  };
}

/** Streams records that each hold one response, given the table of the first ones. */
export async function* jsonResponses(
  first: Table,
  batches: AsyncIterable<RecordBatch>,
  reading: Reading,
): AsyncIterable<FileResponse[]> {
  const columns = new Map(first.header.map((key, column) => [key, column]));
  let read: RowReader<FileResponse> | undefined;
  for await (const batch of batches) {
    const known = columns.size;
    const table = jsonTable([batch], reading, columns);
    if (!read || columns.size > known) {
      const judged = { ...table, sample: [...first.sample, ...table.sample] };
      read = longReader(judged, responseColumns(judged, reading), reading);
    }
    yield* readRows(table, read, reading);
  }
}
