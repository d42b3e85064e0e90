import Papa from "papaparse";
import { isCredit } from "../cells/credit.ts";
import type { Reading } from "../files/reading.ts";
import { LIMITS } from "../../records/limits.ts";
import { findHeader, HEADER_ROWS, openTable } from "./header.ts";
import type { RowBatch, Table } from "./table.ts";
import { unreadLayout } from "../files/text-format.ts";

const DELIMITERS = [",", ";", "\t", "|"];
/** Quoting can double an item's size. */
const LONGEST_ROW = 3 * LIMITS.itemBytes;

/** Spaces that line cells up are one separator. */
const withoutGaps = (row: string[]): string[] => row.filter((cell) => cell.trim() !== "");

/** The delimiter that gives the best header, and then the most rows as wide as it. */
function chooseDelimiter(head: string, newline: "\n" | "\r", reading: Reading): string {
  const judged = DELIMITERS.filter((delimiter) => head.includes(delimiter)).map((delimiter) => {
    const rows = Papa.parse<string[]>(head, { delimiter, newline, preview: HEADER_ROWS }).data;
    const { index, known } = findHeader(rows, reading);
    const header = rows[index] ?? [];
    const even = header.length > 1 ? rows.filter((row) => [0, 1].includes(row.length - header.length)).length : 0;
    // A quote opens a cell only straight after a delimiter, so a space that follows every one is part of it.
    const spaced = head.includes(`${delimiter} "`) && header.slice(1).every((name) => name.startsWith(" "));
    return { delimiter: spaced ? `${delimiter} ` : delimiter, known, even, width: header.length };
  });
  judged.sort(
    (x, y) => Number(y.even > 1) - Number(x.even > 1) || y.known - x.known || y.even - x.even || y.width - x.width,
  );
  // R's write.table parts cells with spaces. A list of sentences has them too, but not as many in every line.
  const words = Papa.parse<string[]>(head, { delimiter: " ", newline, preview: HEADER_ROWS })
    .data.map(withoutGaps)
    .filter((row) => row.length > 0);
  const spaced =
    words.length > 1 &&
    words[1].length > 2 &&
    words.slice(1, Math.max(2, words.length - 1)).every((row) => row.length === words[1].length && row.some(isCredit));
  if (spaced && !(judged[0]?.even > 1) && [0, 1].includes(words[1].length - words[0].length)) return " ";
  return judged[0]?.delimiter ?? ",";
}

function count(text: string, part: string): number {
  let found = 0;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) found++;
  return found;
}

async function* csvRows(
  text: AsyncIterable<string>,
  delimiter: string,
  newline: "\n" | "\r",
  reading: Reading,
): AsyncIterable<RowBatch> {
  const parser = new Papa.Parser({ delimiter, newline, fastMode: false });
  let pending = "";
  let line = 1;

  /** Takes the complete rows off the front of the pending text. */
  function take(last: boolean): RowBatch {
    const input = last ? pending : pending.slice(0, pending.lastIndexOf(newline) + 1);
    const { data: rows, errors, meta } = parser.parse(input, 0, !last) as Papa.ParseResult<string[]>;
    const lines = new Uint32Array(rows.length);
    const quotes = input.includes('"');
    for (let row = 0; row < rows.length; row++) {
      lines[row] = line++;
      if (quotes) for (const cell of rows[row]) line += count(cell, newline);
    }
    if (errors.length > 0) throw unclosed(lines[errors[0].row!] ?? line);
    pending = pending.slice(meta.cursor);
    return { rows: delimiter === " " ? rows.map(withoutGaps) : rows, lines };
  }
  const unclosed = (at: number): Error =>
    reading.fault('a cell opens with a quote (") that does not close at its end. Double each quote inside a cell.', at);

  // A long row is tried again only when it has doubled, which keeps the work linear.
  let retryAt = 0;
  for await (const piece of text) {
    pending += piece;
    if (pending.length < retryAt) continue;
    yield take(false);
    if (pending.length > LONGEST_ROW)
      throw pending.includes('"') ? unclosed(line) : reading.fault(`the row is over ${LONGEST_ROW} characters.`, line);
    retryAt = 2 * pending.length;
  }
  yield take(false);
  yield take(true);
}

/** Opens delimited text, given its first few thousand characters. */
export function openCsv(text: AsyncIterable<string>, head: string, reading: Reading): Promise<Table> {
  const unread = unreadLayout(head);
  if (unread) throw reading.fault(unread);
  // The \r of a Windows line end is trimmed with the last cell, so that a file may mix both kinds.
  const newline = count(head, "\r") > 2 * count(head, "\n") ? "\r" : "\n";
  const delimiter = chooseDelimiter(head, newline, reading);
  reading.summary.format = delimiter === "\t" ? "TSV" : "CSV";
  return openTable(csvRows(text, delimiter, newline, reading), reading, delimiter);
}
