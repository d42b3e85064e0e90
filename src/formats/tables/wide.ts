import { isCredit, sameAnswer, truth } from "../cells/credit.ts";
import { isMissing, withoutCodes } from "../cells/missing.ts";
import { smallNumber } from "../cells/number.ts";
import type { FileResponse } from "../files/contents.ts";
import { quoted, RecordFault, type Reading } from "../files/reading.ts";
import { listed } from "../files/summary.ts";
import { LIMITS } from "../../records/limits.ts";
import { headerKeys, reportColumns } from "./columns.ts";
import { checkOutcome, NO_OUTCOME, readCredit } from "./credit-cell.ts";
import { lacksColumn, responseColumns } from "./long.ts";
import { nameKeys } from "./names.ts";
import { namesTotals, type RowReader } from "./rows.ts";
import { idOf, isBlank, optionalText, type Row, type Table } from "./table.ts";
import { instantReader } from "./time-columns.ts";

const NAME_COLUMNS = nameKeys("name full_name subject first_name last_name surname");
/** What a class list has beside its answers. A column of 0 and 1 under one of these names is no item. */
const ABOUT_THE_LEARNER = new Set([
  ...NAME_COLUMNS,
  ...nameKeys(`age gender sex male female group class section school grade year cohort form booklet version country
    language weight attempt treatment condition total total_score total_marks total_points sum average mean percent
    percentage pass passed rank ability theta notes comments`),
]);
const KEY_ROW = /^(?:answer ?key|key|correct answers?)$/i;
const MAXIMUM_ROW = /^(?:max(?:imum)?(?:[ _](?:marks|points|score))?|points possible|out of)$/i;
/** Beside q1, the columns q1_rt and time_q1 are no items. */
const TIME_OF = /^(?:rt|time)(?=.)|(?<=.)(?:rt|time|duration|latency)(?:ms|s)?$/;
const OPTION_LETTER = /^[a-h]$/i;

/** The column that names each learner, or -1 if rows are only numbered. */
function learnerColumn(table: Table, keys: (string | undefined)[], named: number[]): number {
  const first = table.sample.map((row) => row[0]);
  const distinct = first.length > 2 && new Set(first).size === first.length;
  const looksLikeIds =
    keys[0] === "" || first.every((cell) => !isMissing(cell) && !isCredit(cell) && !OPTION_LETTER.test(String(cell)));
  const candidates = [...named, ...NAME_COLUMNS.map((name) => keys.indexOf(name))];
  return candidates.find((column) => column >= 0) ?? (keys[0] !== undefined && (looksLikeIds || distinct) ? 0 : -1);
}

/** Reads a matrix with a row for each learner and a column for each item. */
export function wideReader(table: Table, reading: Reading): RowReader<FileResponse> {
  const { header, exact } = table;
  const keys = headerKeys(table, reading);
  const fields = responseColumns(table, reading);
  const learnerAt = learnerColumn(table, keys, [fields.learner, fields.id]);
  const rowNamed = (name: RegExp): Row | undefined =>
    table.sample.find((row) => name.test(String(row[learnerAt]).trim()));
  const [keyRow, maximumRow] = [rowNamed(KEY_ROW), rowNamed(MAXIMUM_ROW)];
  const sample = table.sample.filter((row) => row !== keyRow && row !== maximumRow && !namesTotals(row[learnerAt]));
  const unlessCode = withoutCodes(reading.options.missing);
  const mostly = (column: number, test: (cell: unknown) => boolean): boolean =>
    sample.reduce((votes, row) => votes + (isMissing(unlessCode(row[column])) ? 0 : test(row[column]) ? 1 : -1), 0) >=
    0;

  const names = new Set(keys);
  const timed = keys.flatMap((key = "", at) => (TIME_OF.test(key) && names.has(key.replace(TIME_OF, "")) ? at : []));
  const taken = new Set([learnerAt, ...Object.values(fields), ...timed]);
  const open = [...header.keys()].filter((at) => keys[at] && !taken.has(at) && !ABOUT_THE_LEARNER.has(keys[at]));
  const items = open.filter((column) => (keyRow ? !isBlank(keyRow[column]) : mostly(column, isCredit)));
  const isItem = new Set(items);
  const lettered = open.filter(
    (column) => !isItem.has(column) && mostly(column, (cell) => OPTION_LETTER.test(String(cell).trim())),
  );
  if (!keyRow && lettered.length > 1)
    throw reading.fault(
      "the cells are the options chosen. Add a row of the right ones, with KEY as its learner.",
      table.headerLine,
    );
  // A learner who comes again beside a column of scores is the long form, with an item column of another name.
  const scored = fields.score >= 0 || fields.correct >= 0 || fields.marks >= 0;
  const again = new Set(sample.map((row) => row[learnerAt])).size < sample.length;
  if (items.length < 2 || (scored && again && items.length < 5)) throw lacksColumn("item", table, reading);
  if (items.every((column) => smallNumber(header[column]) <= 1 || truth(header[column]) !== undefined))
    throw reading.fault("there is no header. Add a first row that names the items.", table.headerLine);
  const ids = items.map((column) => header[column]);
  const seen = new Set<string>();
  const unfit = ids.find((id) => seen.size === seen.add(id).size || id.length > LIMITS.idLength);
  if (unfit) throw reading.fault(`the item ${quoted(unfit)} has two columns, or too long a name.`, table.headerLine);

  reportColumns(table, { learner: learnerAt, at: fields.at, cohort: fields.cohort }, items, reading);
  reading.summary.format += ", a column for each item";
  reading.note(`The items are ${listed(ids)}.`);
  if (learnerAt < 0) reading.note("No column names the learner, so the learners are numbered from 1.");
  const { maxMarks, minMarks } = reading.options;
  const maxima = items.map((column) => smallNumber(maximumRow?.[column]) || maxMarks);
  const readInstant = instantReader(table, fields.at, reading);

  let count = 0;

  return (row, line, into) => {
    if (row === keyRow || row === maximumRow) return;
    if (namesTotals(row[learnerAt])) return reading.skip("a row of totals or averages", line);
    const learner = learnerAt >= 0 ? idOf(row[learnerAt], exact, "learner") : row.every(isBlank) ? "" : String(++count);
    if (learner === "") throw new RecordFault("the learner is empty. Fill it in, or remove the row.");
    const at = fields.at < 0 ? undefined : readInstant(row[fields.at]);
    const cohort = fields.cohort < 0 ? "" : idOf(optionalText(row[fields.cohort], exact, "cohort"), true, "cohort");
    for (let index = 0; index < items.length; index++) {
      const cell = unlessCode(row[items[index]]);
      const plain = cell === "1" || cell === "0";
      if (!plain && isMissing(cell)) {
        reading.skip(NO_OUTCOME, line);
        continue;
      }
      const response: FileResponse = { learner, item: ids[index], line };
      const max = maxima[index];
      if (plain && !keyRow && (max ?? minMarks) === undefined) response.score = cell === "1" ? 1 : 0;
      else if (keyRow) {
        response.answer = idOf(cell, exact, ids[index]);
        response.correct = sameAnswer(response.answer, idOf(keyRow[items[index]], exact, "the key"));
      } else if (max === undefined && smallNumber(cell) > 1) {
        const fix = `Pass --max-marks or add a row named "max marks"; or pass --missing if it means no answer, or --ignore "${ids[index]}" if that is no item.`;
        throw new RecordFault(`${ids[index]} is ${smallNumber(cell)}, but scores run from 0 to 1. ${fix}`);
      } else {
        readCredit(response, cell, ids[index], max);
        if (minMarks !== undefined) response.min_marks = minMarks;
        checkOutcome(response);
      }
      if (at !== undefined) response.at = at;
      if (cohort !== "") response.cohort = cohort;
      into.push(response);
    }
  };
}
