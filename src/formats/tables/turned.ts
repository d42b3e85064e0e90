import { unguard } from "../cells/guard.ts";
import { isCredit } from "../cells/credit.ts";
import { isMissing } from "../cells/missing.ts";
import type { Reading } from "../files/reading.ts";
import { SAMPLE_ROWS } from "./header.ts";
import { isKnownName, nameKey, nameKeys, RESPONSE_NAMES } from "./names.ts";
import { namesTotals } from "./rows.ts";
import { isBlank, type Row, type Table } from "./table.ts";

const NAMES_ITEMS = new Set(nameKeys(`${RESPONSE_NAMES.item} questions items`));
const QUESTION = /^(?:q|qu|qn|question|item|task|problem|frage|aufgabe|pregunta)[\s._#-]*\d|\?$/i;

/** Whether a matrix has its items down the side and its learners along the top. */
export function looksTurned({ header, sample }: Table): boolean {
  const rows = sample.filter((row) => !namesTotals(row[0]));
  const across = [...header.keys()].filter(
    (column) => column > 0 && header[column] !== "" && !isKnownName(header[column]),
  );
  if (rows.length === 0 || across.length < 2 || across.length * 2 < header.length) return false;
  const isMark = (cell: unknown): boolean =>
    isMissing(cell) || (isCredit(cell) && !/^\s*-|[.,]\d\d/.test(String(cell))) || /^[a-h]$/i.test(String(cell));
  if (across.some((column) => QUESTION.test(header[column]) || !rows.every((row) => isMark(row[column])))) return false;
  if (new Set(rows.map((row) => row[0])).size < rows.length) return false;
  return NAMES_ITEMS.has(nameKey(header[0])) || rows.every((row) => QUESTION.test(String(row[0]).trim()));
}

/** A table with its rows as columns. Its first row names the learners. */
export async function turned(table: Table, reading: Reading): Promise<Table> {
  const header = ["learner"];
  const rows: Row[] = table.header.slice(1).map((name) => [name]);
  for await (const batch of table.batches)
    for (const row of batch.rows) {
      if (row.every(isBlank)) continue;
      const column = header.push(isBlank(row[0]) ? "" : unguard(String(row[0]))) - 1;
      for (const key of Object.keys(row)) if (rows[Number(key) - 1]) rows[Number(key) - 1][column] = row[Number(key)];
    }
  reading.unit = "column";
  const lines = rows.map((_, index) => index + 2);
  const sample = rows.slice(0, SAMPLE_ROWS).filter((row) => !row.every(isBlank));
  return { header, headerLine: 1, above: [], sample, batches: [{ rows, lines }], exact: table.exact, sparse: true };
}
