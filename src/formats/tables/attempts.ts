import type { FileResponse } from "../files/contents.ts";
import type { Reading } from "../files/reading.ts";
import { readAllRows, type RowReader } from "./rows.ts";
import type { Table } from "./table.ts";

/** The responses in a quiz report, oldest attempt first: a report comes sorted as it was on the teacher's screen. */
export async function* attemptsInOrder(
  table: Table,
  read: RowReader<FileResponse>,
  reading: Reading,
): AsyncIterable<FileResponse[]> {
  const responses = await readAllRows(table, read, reading);
  yield responses.sort(({ at: x = "" }, { at: y = "" }) => (x < y ? -1 : x > y ? 1 : 0));
}
