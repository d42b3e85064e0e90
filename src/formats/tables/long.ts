import { isCredit, sameAnswer, truth } from "../cells/credit.ts";
import { isMissing, recoded } from "../cells/missing.ts";
import { smallNumber } from "../cells/number.ts";
import type { FileResponse } from "../files/contents.ts";
import { RecordFault, type Reading } from "../files/reading.ts";
import { listed } from "../files/summary.ts";
import { LIMITS } from "../../records/limits.ts";
import { findColumns, headerKeys, mappedColumns, reportColumns, type Columns } from "./columns.ts";
import { checkOutcome, NO_OUTCOME, optionalFlag, optionalNumber, readCredit } from "./credit-cell.ts";
import { jsonOf } from "./item-cells.ts";
import { checkOneMaximum, givenMaximum } from "./maxima.ts";
import { RESPONSE_NAMES } from "./names.ts";
import { nameColumns } from "./people.ts";
import type { RowReader } from "./rows.ts";
import { decimalMark, idOf, joinedId, optionalText, type Row, type Table } from "./table.ts";
import { durationReader, instantReader, settleTime } from "./time-columns.ts";

export type ResponseColumns = Columns<keyof typeof RESPONSE_NAMES>;

const OUTCOMES = ["score", "correct", "marks", "answer", "omitted"] as const;
const COUNTS = ["hints", "attempt"] as const;
const ENOUGH_MARKS = 10;
const LABELS = ["id", "topic", "session", "cohort", "variant", "split"] as const;

/** Beside the option chosen, a column "correct" may hold the right option. `other` is a second column of outcomes, or -1. */
function settleCorrect(table: Table, columns: ResponseColumns, other: number, reading: Reading): void {
  const { correct, answer } = columns;
  if (correct < 0 || answer < 0 || columns.key >= 0 || reading.options.map?.correct) return;
  const rows = table.sample.filter((row) => !isMissing(row[correct]) && !isMissing(row[answer]));
  const agrees = (row: Row): boolean => sameAnswer(String(row[answer]).trim(), String(row[correct]).trim());
  const holdsKey =
    other >= 0
      ? rows.every((row) => Number(truth(row[other]) ?? smallNumber(row[other])) === Number(agrees(row)))
      : rows.some((row) => agrees(row) && !isCredit(row[correct]));
  if (holdsKey && rows.length > 0) [columns.key, columns.correct] = [correct, other];
}

/** The columns of a table of responses, with the names that mean different things in different files settled. */
export function responseColumns(table: Table, reading: Reading): ResponseColumns {
  const columns = findColumns(table, RESPONSE_NAMES, reading);
  const keys = headerKeys(table, reading);
  const free = (key: string): number => (Object.values(columns).includes(keys.indexOf(key)) ? -1 : keys.indexOf(key));
  const scored = (): boolean => columns.score >= 0 || columns.correct >= 0 || columns.marks >= 0;
  if (!scored()) columns.score = free("grade");
  if (columns.item < 0 && scored()) columns.item = free("stimulus");
  settleCorrect(
    table,
    columns,
    [free("accuracy"), free("acc"), free("iscorrect")].find((at) => at >= 0) ?? -1,
    reading,
  );
  const response = free("response");
  if (response >= 0 && columns.item >= 0) {
    const credit = table.sample.every((row) => isMissing(row[response]) || isCredit(row[response]));
    // Beside a learner's "response", the "answer" is the right one.
    if (columns.answer >= 0 && keys[columns.answer] === "answer" && columns.key < 0 && !reading.options.map?.answer)
      [columns.key, columns.answer] = [columns.answer, -1];
    if (credit && !scored() && columns.key < 0) columns.score = response;
    else if (columns.answer < 0) columns.answer = response;
  }
  // These names have other uses, such as the text of a hint.
  const holds = (column: number, fits: (cell: unknown) => boolean): boolean =>
    table.sample.every((row) => isMissing(row[column]) || fits(row[column]));
  for (const field of COUNTS)
    if (!holds(columns[field], (cell) => /^\d+(\.0+)?$/.test(String(cell).trim()))) columns[field] = -1;
  if (
    !holds(columns.metadata, (cell) =>
      typeof cell === "string"
        ? cell.startsWith('{"') || cell === "{}"
        : typeof cell === "object" && !Array.isArray(cell),
    )
  )
    columns.metadata = -1;
  if (scored() || columns.answer < 0) columns.key = -1;
  if (columns.learner < 0 && columns.item >= 0 && scored()) {
    columns.learner = [free("subject"), ...nameColumns(table, reading)].find((column) => column >= 0) ?? -1;
    // In `id, item, resp` the id is the learner's. An event's id would not come again.
    const ids = new Set(table.sample.map((row) => row[columns.id]));
    if (columns.learner < 0 && columns.id >= 0 && (ids.size < table.sample.length || keys[columns.score] === "resp"))
      [columns.learner, columns.id] = [columns.id, -1];
  }
  return columns;
}

/** The error for a table that lacks one of the columns that a response needs. */
export function lacksColumn(field: "learner" | "item" | "score", table: Table, reading: Reading): Error {
  const what = field === "score" ? "the outcome (score, correct, marks or answer)" : `the ${field}`;
  return reading.fault(
    `no column names ${what}. The columns are ${listed(table.header.filter(Boolean))}. Pass --map ${field}=COLUMN${field === "learner" ? ", or for a table of parameters --map a=COLUMN,b=COLUMN" : ""}.`,
    table.headerLine,
  );
}

/** Reads whichever outcome columns there are into a response, and says whether the row has an outcome. */
function outcomeReader(
  table: Table,
  columns: ResponseColumns,
  reading: Reading,
): (row: Row, to: FileResponse) => boolean {
  const { header, exact } = table;
  const { minMarks } = reading.options;
  // Beside a maximum, a sheet's "score" is marks. In JSON it stays what it is in the API.
  const asInApi =
    exact &&
    header[columns.max_marks] === "max_marks" &&
    !table.sample.some((row) => smallNumber(row[columns.score]) > 1);
  const scoreIsMarks = columns.marks < 0 && !asInApi;
  const unlessCode = recoded(reading.options);
  const unlessMissing = recoded({ missing: reading.options.missing });
  const cell = (row: Row, column: number): unknown => (column < 0 ? undefined : row[column]);

  return (row, response) => {
    const maxMarks = givenMaximum(response.item, reading);
    const max = optionalNumber(cell(row, columns.max_marks), "max_marks") ?? maxMarks;
    const min = optionalNumber(cell(row, columns.min_marks), "min_marks") ?? minMarks;
    const correct = unlessCode(cell(row, columns.correct));
    if (correct !== undefined) {
      const value = smallNumber(correct);
      const said = value === 1 || value === 0 ? value === 1 : truth(correct);
      if (
        said !== undefined &&
        (maxMarks === undefined || Number.isNaN(value) || columns.score >= 0 || columns.marks >= 0)
      )
        response.correct = said;
      else readCredit(response, correct, header[columns.correct], maxMarks);
    }
    if (columns.score >= 0)
      readCredit(response, unlessCode(row[columns.score]), header[columns.score], scoreIsMarks ? max : undefined);
    if (columns.marks >= 0) readCredit(response, unlessCode(row[columns.marks]), header[columns.marks], max);
    const answer = optionalText(unlessMissing(cell(row, columns.answer)), exact, "answer");
    if (answer !== undefined && (exact || row[columns.answer] !== "-")) response.answer = answer;
    if (answer !== undefined && answer.length > LIMITS.answerLength)
      throw new RecordFault(
        `answer is longer than ${LIMITS.answerLength} characters. Pass --ignore "${header[columns.answer]}".`,
      );
    const key = optionalText(cell(row, columns.key), exact, "key");
    if (key && response.answer) response.correct = sameAnswer(response.answer, key);
    const omitted = optionalFlag(cell(row, columns.omitted), "omitted");
    if (omitted !== undefined) response.omitted = omitted;
    if (response.answer !== undefined && truth(cell(row, columns.graded_by_key))) response.graded_by_key = true;
    if ((response.score ?? response.correct ?? response.marks ?? response.answer) === undefined && !response.omitted)
      return false;
    if (max !== undefined) response.max_marks = max;
    if (min !== undefined) response.min_marks = min;
    checkOutcome(response);
    return true;
  };
}

/** The first marks of each item that has enough of them to show its range. */
function marksByItem({ sample }: Table, { item, marks, score }: ResponseColumns): Map<string, number[]> {
  const found = new Map<string, number[]>();
  for (const row of sample) {
    const [id, mark] = [String(row[item]), smallNumber(row[marks < 0 ? score : marks])];
    if (mark >= 0) (found.get(id) ?? found.set(id, []).get(id)!).push(mark);
  }
  return new Map([...found].filter(([, own]) => own.length >= ENOUGH_MARKS));
}

/** Reads a table with one response in each row. */
export function longReader(table: Table, columns: ResponseColumns, reading: Reading): RowReader<FileResponse> {
  if (columns.learner < 0) throw lacksColumn("learner", table, reading);
  if (OUTCOMES.every((field) => columns[field] < 0)) throw lacksColumn("score", table, reading);
  settleTime(table, columns, reading);
  if (columns.time_ms >= 0) columns.time_s = -1;
  const names = nameColumns(table, reading);
  const learnerColumns =
    mappedColumns(table, "learner", reading) ?? (names[0] === columns.learner ? names : [columns.learner]);
  const itemColumns = mappedColumns(table, "item", reading) ?? [columns.item];
  reportColumns(table, columns, [...learnerColumns, ...itemColumns], reading);
  for (const [field, joined] of Object.entries({ learner: learnerColumns, item: itemColumns }))
    if (joined.length > 1) reading.summary.columns[field] = joined.map((column) => table.header[column]).join("+");
  if (columns.max_marks < 0) checkOneMaximum(marksByItem(table, columns), reading);

  const { exact } = table;
  const { score: scoreColumn, at: atColumn } = columns;
  const timeColumn = Math.max(columns.time_ms, columns.time_s);
  const numeric = [scoreColumn, columns.correct, columns.marks, columns.max_marks, timeColumn].filter((at) => at >= 0);
  const readOutcome = outcomeReader(table, columns, reading);
  const readTime = durationReader(columns.time_s < 0 ? 1 : 1000, decimalMark(table, numeric, reading), reading);
  const readInstant = instantReader(table, atColumn, reading);
  const labels = LABELS.filter((field) => columns[field] >= 0).map((field) => ({ field, column: columns[field] }));
  const counts = COUNTS.filter((field) => columns[field] >= 0);
  const scoreAlone =
    (reading.options.maxMarks ?? reading.options.minMarks ?? reading.options.missing ?? reading.options.codes) ===
      undefined &&
    [...OUTCOMES, "max_marks", "min_marks"].every((field) => field === "score" || columns[field as "score"] < 0);

  return (row, line, into) => {
    const learner = joinedId(row, learnerColumns, exact, "learner");
    const item = joinedId(row, itemColumns, exact, "item");
    if (learner === "" || item === "")
      throw new RecordFault(`the ${learner === "" ? "learner" : "item"} is empty. Fill it in, or remove the row.`);
    if (columns.void >= 0 && optionalFlag(row[columns.void], "void")) return reading.skip("marked void", line);
    let response: FileResponse;
    const score = scoreAlone ? row[scoreColumn] : undefined;
    if (score === "1" || score === "0") response = { learner, item, line, score: score === "1" ? 1 : 0 };
    else if (!readOutcome(row, (response = { learner, item, line }))) return reading.skip(NO_OUTCOME, line);
    const time = timeColumn < 0 ? undefined : readTime(row[timeColumn], line);
    if (time !== undefined) response.time_ms = time;
    const at = atColumn < 0 ? undefined : readInstant(row[atColumn]);
    if (at !== undefined) response.at = at;
    for (let index = 0; index < labels.length; index++) {
      const { field, column } = labels[index];
      const label = idOf(row[column], exact, field);
      if (label !== "" && (label !== "NA" || optionalText(row[column], exact, field))) response[field] = label;
    }
    for (const field of counts) {
      const count = optionalNumber(row[columns[field]], field);
      if (count !== undefined) response[field] = count;
    }
    const metadata = columns.metadata < 0 ? undefined : jsonOf(row[columns.metadata], "metadata");
    if (metadata !== undefined) response.metadata = metadata as FileResponse["metadata"];
    into.push(response);
  };
}
