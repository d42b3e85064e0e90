import { marksOutOf } from "../cells/marks.ts";
import { smallNumber } from "../cells/number.ts";
import type { FileResponse, ResponseContents } from "../files/contents.ts";
import { defined } from "../files/defined.ts";
import { quoted, RecordFault, type Reading } from "../files/reading.ts";
import { LIMITS } from "../../records/limits.ts";
import { attemptsInOrder } from "./attempts.ts";
import { findColumns, headerKeys, reportColumns } from "./columns.ts";
import { checkOutcome, NO_OUTCOME, optionalNumber } from "./credit-cell.ts";
import { lacksColumn } from "./long.ts";
import { namesTotals, type RowReader } from "./rows.ts";
import { idOf, isBlank, type Table } from "./table.ts";
import { instantReader } from "./time-columns.ts";

const QUESTION = /^(\d{1,20}): (.*)$/s;
const NAMES = { learner: "id sis_id name", at: "submitted" };

/** Each question has a column of answers under "201: its text", and then one of marks under its full marks. */
function questionsOf(header: string[]): { column: number; id: string; html: string; max: number }[] {
  return header.flatMap((name, column) => {
    const match = QUESTION.exec(name);
    const max = smallNumber(header[column + 1]);
    return match && max >= 0 ? [{ column, id: match[1], html: match[2], max }] : [];
  });
}

export function isCanvasAnalysis(header: string[]): boolean {
  return questionsOf(header).length > 0;
}

/** Reads the student analysis of a Canvas classic quiz: a row for each attempt. */
export async function readCanvasAnalysis(table: Table, reading: Reading): Promise<ResponseContents> {
  const columns = findColumns(table, NAMES, reading);
  if (columns.learner < 0) throw lacksColumn("learner", table, reading);
  const unmarked = table.header.find(
    (name, column) => QUESTION.test(name) && !(smallNumber(table.header[column + 1]) >= 0),
  );
  if (unmarked)
    throw reading.fault(
      `the column after ${quoted(unmarked)} must be headed by the question's full marks.`,
      table.headerLine,
    );
  const keys = headerKeys(table, reading);
  const questions = questionsOf(table.header).filter(({ column, max }) => max > 0 && keys[column]);
  const used = questions.flatMap(({ column }) => [column, column + 1]);
  reportColumns(table, columns, used, reading);
  reading.summary.format += ", Canvas student analysis";
  const readInstant = instantReader(table, columns.at, reading);

  const read: RowReader<FileResponse> = (row, line, into) => {
    const learner = idOf(row[columns.learner], false, "learner");
    if (learner === "") throw new RecordFault("the learner is empty. Fill it in, or pass --map learner=COLUMN.");
    if (namesTotals(row[0])) return reading.skip("a row of totals or averages", line);
    const at = readInstant(row[columns.at]);
    for (const { column, id: item, max } of questions) {
      // A question that was not drawn for this learner has no marks. One that was left blank has 0.
      const marks = optionalNumber(row[column + 1], `the mark for question ${item}`);
      if (marks === undefined) {
        reading.skip(NO_OUTCOME, line);
        continue;
      }
      const omitted = (marks === 0 && isBlank(row[column])) || undefined;
      const response = defined({ learner, item, line, ...marksOutOf(marks, max), omitted, at });
      checkOutcome(response);
      into.push(response);
    }
  };
  const { htmlText } = await import("../questions/markup.ts");
  const items = questions.map(({ id, html }) => ({ id, stem: htmlText(html).slice(0, LIMITS.textLength) }));
  return { kind: "responses", batches: attemptsInOrder(table, read, reading), items };
}
