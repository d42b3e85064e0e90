import { isCredit, sameAnswer, truth } from "../cells/credit.ts";
import { isMissing, recoded } from "../cells/missing.ts";
import { smallNumber } from "../cells/number.ts";
import type { FileResponse } from "../files/contents.ts";
import { quoted, RecordFault, type Reading } from "../files/reading.ts";
import { listed } from "../files/summary.ts";
import { LIMITS } from "../../records/limits.ts";
import { headerKeys, mappedColumns, reportColumns } from "./columns.ts";
import { checkOutcome, NO_OUTCOME, readCredit } from "./credit-cell.ts";
import { KEY_ROW } from "./header.ts";
import { checkNotALog, itemColumns, OPTION_LETTER, strays } from "./item-columns.ts";
import { lacksColumn, responseColumns, type ResponseColumns } from "./long.ts";
import { matrixRows } from "./matrix-rows.ts";
import { checkOneMaximum, givenMaximum, marksAdvice, splitHeading } from "./maxima.ts";
import { learnerReader, nameColumns } from "./people.ts";
import type { RowReader } from "./rows.ts";
import { idOf, isBlank, optionalText, type Row, type Table } from "./table.ts";
import { instantReader } from "./time-columns.ts";

/** The columns that together name each learner. None if rows are only numbered. */
function learnerColumns(table: Table, fields: ResponseColumns, reading: Reading): number[] {
  const keys = headerKeys(table, reading);
  const one = (column: number): number[] => (column < 0 ? [] : [column]);
  const ways = [
    mappedColumns(table, "learner", reading) ?? one(fields.learner),
    one(fields.id),
    nameColumns(table, reading),
    one(keys.indexOf("subject")),
  ];
  const first = table.sample.map((row) => row[0]);
  const distinct =
    first.length > 2 && new Set(first).size === first.length && !first.every((cell) => smallNumber(cell) <= 2);
  const looksLikeIds =
    keys[0] === "" || first.every((cell) => !isMissing(cell) && !isCredit(cell) && !OPTION_LETTER.test(String(cell)));
  return ways.find((columns) => columns.length > 0) ?? (keys[0] !== undefined && (looksLikeIds || distinct) ? [0] : []);
}

function checkItems(table: Table, ids: string[], reading: Reading): void {
  if (ids.every((id) => smallNumber(id) <= 1 || truth(id) !== undefined))
    throw reading.fault("there is no header. Add a first row that names the items.", table.headerLine);
  const seen = new Set<string>();
  const unfit = ids.find((id) => seen.size === seen.add(id).size || id.length > LIMITS.idLength);
  if (unfit) throw reading.fault(`the item ${quoted(unfit)} has two columns, or too long a name.`, table.headerLine);
}

/** Reads a matrix with a row for each learner and a column for each item. */
export function wideReader(table: Table, reading: Reading): RowReader<FileResponse> {
  const { header, exact } = table;
  const { minMarks, maxMarks, itemColumns: pattern } = reading.options;
  const fields = responseColumns(table, reading);
  const named = learnerColumns(table, fields, reading);
  const { keyRow, maximumRow, skipped } = matrixRows(table, named);
  const decoded = recoded(reading.options);
  const sample = table.sample
    .filter((row) => row !== keyRow && row !== maximumRow && !skipped(row))
    .map((row) => row.map(decoded));
  const label = keyRow?.findIndex((cell) => KEY_ROW.test(String(cell).trim())) ?? -1;
  const taken = new Set([
    ...named,
    label,
    ...(pattern === undefined ? Object.values(fields) : [fields.at, fields.cohort]),
  ]);
  const items = itemColumns({ table, sample, taken, keyRow }, reading);

  // A learner who comes again beside a column of scores is the long form, with an item column of another name.
  const scored = fields.score >= 0 || fields.correct >= 0 || fields.marks >= 0;
  const learners = new Set(sample.map((row) => String(named.map((column) => row[column])))).size;
  const long =
    scored && (items.length < 5 ? learners < sample.length : named.length > 0 && learners * 2 <= sample.length);
  if (pattern === undefined && (items.length < 2 || long)) throw lacksColumn("item", table, reading);
  if (pattern === undefined && !keyRow && !maximumRow && named.length > 0 && learners * 2 <= sample.length)
    checkNotALog({ table, sample, taken }, named, items, reading);
  const headings = items.map((column) => splitHeading(header[column]));
  const ids = headings.map(({ id }) => id);
  checkItems(table, ids, reading);

  const stated = items.map((column, index) => smallNumber(maximumRow?.[column]) || headings[index].max);
  const maxima = ids.map((id, index) => stated[index] ?? givenMaximum(id, reading));
  const unnumbered = pattern === undefined && !keyRow ? strays(ids) : new Set<string>();
  const doubtful = new Set(ids.filter((id, index) => unnumbered.has(id) && !stated[index]));
  const marks = new Map(
    items.flatMap((column, index) =>
      stated[index] || keyRow || doubtful.has(ids[index])
        ? []
        : [[ids[index], sample.map((row) => smallNumber(row[column])).filter((mark) => mark >= 0)] as const],
    ),
  );
  const ifNoItems = `Pass ${[...doubtful]
    .slice(0, 12)
    .map((id) => `--ignore "${id}"`)
    .join(" ")} for what is no item, or else give it full marks of its own with --max-marks ITEM=N.`;
  if (typeof maxMarks === "number" && doubtful.size > 0)
    throw reading.fault(`${listed([...doubtful])} would be read as marks too. ${ifNoItems}`, table.headerLine);
  checkOneMaximum(marks, reading);
  let advice: string | undefined;
  const aboveOne = (id: string, cell: unknown): RecordFault =>
    new RecordFault(
      `${id} is ${smallNumber(cell)}, but scores run from 0 to 1. ${doubtful.has(id) ? ifNoItems : (advice ??= `${marksAdvice(marks)} If it means no answer, pass --missing.`)}`,
    );

  reportColumns(
    table,
    { learner: named[0] ?? -1, at: fields.at, cohort: fields.cohort },
    [...named, ...items],
    reading,
  );
  if (named.length > 1) reading.summary.columns.learner = named.map((column) => header[column]).join("+");
  reading.summary.format += ", a column for each item";
  reading.note(`The items are ${listed(ids)}.`);
  if (doubtful.size > 0 && doubtful.size * 2 < ids.length)
    reading.note(`Not numbered like the other items: ${listed([...doubtful])}. Pass --ignore for what is no item.`);
  if (maximumRow && named.some((column) => /^max$/i.test(String(maximumRow[column]).trim())))
    reading.note('The row "Max" was taken for full marks. If Max is a learner, add to that name.');
  if (named.length === 0) reading.note("No column names the learner, so the learners are numbered from 1.");
  const readInstant = instantReader(table, fields.at, reading);
  const readLearner = learnerReader(table, [named], !headerKeys(table, reading).includes("attempt"), reading);
  const everyItem = [...items.keys()];
  const indexes = new Map(items.map((column, index) => [String(column), index]));
  const isNote = (row: Row): boolean => {
    if (named.length === 0 || !named.every((column) => isBlank(row[column]))) return false;
    const filled = Object.entries(row).filter(([, cell]) => !isBlank(cell));
    return filled.length > 0 && filled.every(([column]) => !indexes.has(column));
  };
  let [count, lastLine] = [0, table.headerLine];

  return (row, line, into) => {
    // A row of empty cells is a learner who answered nothing, and an empty line is not. A workbook leaves such rows out.
    if (table.sparse) [count, lastLine] = [count + (count > 0 ? line - lastLine - 1 : 0), line];
    if (row === keyRow || row === maximumRow || (row.length <= 1 && isBlank(row[0]))) return;
    const reason = skipped(row) ?? (isNote(row) ? "a note, with no learner and no outcome" : undefined);
    if (reason) return reading.skip(reason, line);
    const at = fields.at < 0 ? undefined : readInstant(row[fields.at]);
    const learner = named.length > 0 ? readLearner(row, at) : String(++count);
    const cohort = fields.cohort < 0 ? "" : idOf(optionalText(row[fields.cohort], exact, "cohort"), true, "cohort");
    const before = into.length;
    for (const index of table.sparse ? Object.keys(row).flatMap((column) => indexes.get(column) ?? []) : everyItem) {
      const cell = decoded(row[items[index]]);
      const plain = cell === "1" || cell === "0";
      if (!plain && isMissing(cell)) continue;
      const response: FileResponse = { learner, item: ids[index], line };
      const max = maxima[index];
      if (plain && !keyRow && (max ?? minMarks) === undefined) response.score = cell === "1" ? 1 : 0;
      else if (keyRow) {
        response.answer = idOf(cell, exact, ids[index]);
        response.correct = sameAnswer(response.answer, idOf(keyRow[items[index]], exact, "the key"));
      } else if (max === undefined && smallNumber(cell) > 1) throw aboveOne(ids[index], cell);
      else {
        readCredit(response, cell, ids[index], max);
        if (minMarks !== undefined) response.min_marks = minMarks;
        checkOutcome(response);
      }
      if (at !== undefined) response.at = at;
      if (cohort !== "") response.cohort = cohort;
      into.push(response);
    }
    const empty = items.length - (into.length - before);
    if (empty > 0) reading.skip(NO_OUTCOME, line, empty);
  };
}
