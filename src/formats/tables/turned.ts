import { unguard } from "../cells/guard.ts";
import { isCredit, sameAnswer } from "../cells/credit.ts";
import { isMissing } from "../cells/missing.ts";
import { smallNumber } from "../cells/number.ts";
import type { Reading } from "../files/reading.ts";
import { listed } from "../files/summary.ts";
import { findColumns, headerKeys } from "./columns.ts";
import { MAXIMUM_ROW, SAMPLE_ROWS } from "./header.ts";
import { MARKS } from "./matrix-rows.ts";
import { isKnownName, ITEM_NAMES, nameKey, nameKeys, RESPONSE_NAMES } from "./names.ts";
import {
  cellsOf,
  holdsMarks,
  isAboutTheQuestion,
  questionRows,
  resultColumns,
  tallyColumns,
} from "./question-columns.ts";
import { namesTotals } from "./rows.ts";
import { isBlank, type Row, type Table } from "./table.ts";

const NAMES_ITEMS = new Set(nameKeys(`${RESPONSE_NAMES.item} questions items`));
const QUESTION = /^(?:q|qu|qn|question|item|task|problem|frage|aufgabe|pregunta)[\s._#-]*\d|\?$/i;

/** Whether a matrix has its items down the side and its learners along the top. */
export function looksTurned({ header, sample }: Table): boolean {
  const rows = sample.filter((row) => !namesTotals(row[0]));
  const across = [...header.keys()].filter(
    (column) =>
      column > 0 && header[column] !== "" && !isKnownName(header[column]) && !isAboutTheQuestion(header[column]),
  );
  if (rows.length === 0 || across.length < 2 || across.length * 2 < header.length) return false;
  const isMark = (cell: unknown): boolean =>
    isMissing(cell) || (isCredit(cell) && !/^\s*-|[.,]\d\d/.test(String(cell))) || /^[a-h]$/i.test(String(cell));
  if (across.some((column) => QUESTION.test(header[column]) || !rows.every((row) => isMark(row[column])))) return false;
  if (new Set(rows.map((row) => row[0])).size < rows.length) return false;
  return NAMES_ITEMS.has(nameKey(header[0])) || rows.every((row) => QUESTION.test(String(row[0]).trim()));
}

/** Refuses a seeming item sheet that also has learners' results, which reading it as items would lose. */
export function checkNotResults(table: Table, reading: Reading): void {
  const results = resultColumns(table, reading);
  if (!results) return;
  const { header, headerLine } = table;
  const { id, stem } = findColumns(table, ITEM_NAMES, reading);
  const advice =
    results.hold === "marks" || keyColumn(table, reading) >= 0
      ? "pass --transpose"
      : 'add a column "KEY" with the right answers, as colours are not read, and pass --transpose';
  const asItems = stem >= 0 ? `stem=${header[stem]}` : `id=${header[id] ?? "COLUMN"}`;
  throw reading.fault(
    `each row is a question, but these columns seem to hold learners' ${results.hold}: ${listed(results.columns.map((at) => header[at]))}. To read the results, ${advice}. To read only the questions, pass --map "${asItems}".`,
    headerLine,
  );
}

/** The column with each question's right answer, or -1. A column "Correct" may count learners instead. */
function keyColumn(table: Table, reading: Reading): number {
  const tallies = tallyColumns(table);
  const header = table.header.map((name, at) => (at === 0 || tallies.includes(at) ? "" : name));
  return findColumns({ ...table, header }, { answer: ITEM_NAMES.answer }, reading).answer;
}

/** The column that names each question. Beside a column of row numbers, it is the one with the question's text. */
function itemColumn(table: Table, reading: Reading): number {
  const { item } = findColumns(table, { item: RESPONSE_NAMES.item }, reading);
  if (reading.options.map?.item) return item;
  const { id, stem } = findColumns(table, ITEM_NAMES, reading);
  const rows = questionRows(table);
  const distinct = (column: number): boolean => new Set(rows.map((row) => row[column])).size === rows.length;
  const counts = rows.every((row, index) => smallNumber(row[0]) === index + 1) && nameKey(table.header[0]) === "";
  return (counts || !distinct(0) ? [id, stem].find((column) => column >= 0 && distinct(column)) : undefined) ?? 0;
}

/** Whether the learners' cells are answers to grade by this key. Marks beside a key seldom equal it, or are all 0 or 1. */
function answersTo(key: number, learners: number[], rows: Row[]): boolean {
  const isBinary = (cell: unknown): boolean => [0, 1].includes(smallNumber(cell));
  if (cellsOf(rows, learners).every(isBinary)) return cellsOf(rows, [key]).every(isBinary);
  if (!learners.every((column) => holdsMarks(rows, column))) return true;
  const given = rows.filter((row) =>
    cellsOf([row], learners).some((cell) => sameAnswer(String(cell), String(row[key]))),
  );
  return given.length * 2 >= rows.length;
}

/** The headings of the columns that become rows: the learners', the full marks, and the key if the cells are answers. */
function turnedColumns(table: Table, item: number, reading: Reading): Map<number, string> {
  const { header } = table;
  const keys = headerKeys(table, reading);
  const rows = questionRows(table);
  const key = keyColumn(table, reading);
  const others = [...header.keys()].filter((at) => at !== item && at !== key && keys[at] !== undefined);
  const learners = others.filter((at) => !isAboutTheQuestion(header[at]));
  const keyed = key >= 0 && answersTo(key, learners, rows);
  const maxima = keyed ? [] : others.filter((at) => MAXIMUM_ROW.test(header[at]) || MARKS.test(header[at]));
  const columns = new Map([...maxima, ...learners].map((at) => [at, header[at]]));
  if (keyed) columns.set(key, "KEY");
  else if (tallyColumns(table).length > 0 && !learners.some((at) => holdsMarks(rows, at)))
    throw reading.fault(
      'the cells are the answers given. Add a column "KEY" with the right ones, as colours are not read.',
      table.headerLine,
    );
  const left = header.filter((name, at) => name !== "" && at !== item && !columns.has(at));
  if (left.length > 0) reading.note(`These columns are not taken as learners: ${listed(left)}.`);
  return columns;
}

/** A table with its rows as columns. Its first row names the learners. */
export async function turned(table: Table, reading: Reading): Promise<Table> {
  const item = itemColumn(table, reading);
  const kept = [...turnedColumns(table, item, reading)].sort(([x], [y]) => x - y);
  const byColumn = new Map<number, Row>(kept.map(([column, name]) => [column, [name]]));
  const header = ["learner"];
  for await (const batch of table.batches)
    for (const row of batch.rows) {
      if (row.every(isBlank)) continue;
      const name = isBlank(row[item]) || namesTotals(row[0]) ? "" : unguard(String(row[item]));
      const column = header.push(name) - 1;
      for (const key of Object.keys(row)) {
        const learner = byColumn.get(Number(key));
        if (learner) learner[column] = row[Number(key)];
      }
    }
  reading.unit = "column";
  const { item: _, ...map } = reading.options.map ?? {};
  if (reading.options.map) reading.options = { ...reading.options, map };
  const [rows, lines] = [[...byColumn.values()], kept.map(([column]) => column + 1)];
  const sample = rows.slice(0, SAMPLE_ROWS).filter((row) => !row.every(isBlank));
  return { header, headerLine: 1, above: [], sample, batches: [{ rows, lines }], exact: table.exact, sparse: true };
}
