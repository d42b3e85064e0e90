import { marksOutOf } from "../cells/marks.ts";
import { isMissing } from "../cells/missing.ts";
import { smallNumber } from "../cells/number.ts";
import type { FileResponse, ResponseContents } from "../files/contents.ts";
import { defined } from "../files/defined.ts";
import { RecordFault, type Reading } from "../files/reading.ts";
import { attemptsInOrder } from "./attempts.ts";
import { findColumns, headerKeys, reportColumns } from "./columns.ts";
import { checkOutcome, NO_OUTCOME, optionalNumber } from "./credit-cell.ts";
import { lacksColumn } from "./long.ts";
import { nameKey, RESPONSE_NAMES } from "./names.ts";
import { namesTotals, type RowReader } from "./rows.ts";
import { idOf, isBlank, type Table } from "./table.ts";
import { instantReader } from "./time-columns.ts";

/** "Q. 1 /1.00", or "F 1 /1,00" in German: the question's place in the quiz, and its full marks. */
const QUESTION = /^(\p{L}{1,3}\.? ?\d{1,4}) ?\/ ?(\d+(?:[.,]\d+)?)$/u;
const UNFINISHED = new Set(["inprogress", "overdue", "neversubmitted", "notstarted"]);
const UNGRADED = /^(?:requires grading|not yet graded|not answered)$/i;
const NAMES = {
  // A teacher's own sheet may head its columns "Q1 /5" too, beside any name for the learner.
  learner: `email_address username id_number emailadresse adressedecourriel direccióndecorreo ${RESPONSE_NAMES.learner} id name`,
  first_name: "first_name vorname prénom nombre",
  last_name: "last_name surname nachname nom apellidos",
  state: "state status",
  at: "completed",
};

export function isMoodleGrades(header: string[]): boolean {
  return header.some((name) => QUESTION.test(name));
}

/** Reads a Moodle quiz's grades report: a row for each attempt, and a column of marks for each question. */
export function readMoodleGrades(table: Table, reading: Reading): ResponseContents {
  const columns = findColumns(table, NAMES, reading);
  const keys = headerKeys(table, reading);
  const questions = table.header.flatMap((name, column) => {
    const match = keys[column] && QUESTION.exec(name);
    return match && smallNumber(match[2]) > 0
      ? [{ column, item: match[1].toUpperCase(), max: smallNumber(match[2]) }]
      : [];
  });
  const named =
    columns.learner >= 0 ? [columns.learner] : [columns.first_name, columns.last_name].filter((at) => at >= 0);
  if (named.length === 0) throw lacksColumn("learner", table, reading);
  if (columns.learner < 0)
    reading.note("There is no e-mail or username column, so two learners of one name count as one.");
  if (!reading.options.itemPrefix)
    reading.note("Moodle names questions by their place. To keep two quizzes apart in one bank, pass --item-prefix.");
  const used = [...named, columns.state, ...questions.map(({ column }) => column)];
  reportColumns(table, { learner: columns.learner, at: columns.at }, used, reading);
  reading.summary.format += ", Moodle grades report";
  const readInstant = instantReader(table, columns.at, reading);

  const read: RowReader<FileResponse> = (row, line, into) => {
    // The averages are named in the column of surnames, in the site's language, and have no other detail.
    const details = [columns.learner, columns.first_name, columns.state, columns.at];
    const nameless =
      details.every((column) => isMissing(row[column])) && questions.some(({ column }) => !isBlank(row[column]));
    if (nameless || namesTotals(row[columns.learner])) return reading.skip("a row of totals or averages", line);
    const learner = idOf(named.map((column) => idOf(row[column], false, "learner")).join(" "), true, "learner").trim();
    if (isMissing(learner)) throw new RecordFault("the learner is empty. Fill it in, or pass --map learner=COLUMN.");
    if (UNFINISHED.has(nameKey(idOf(row[columns.state], false, "state"))))
      return reading.skip("an unfinished attempt", line);
    const at = readInstant(row[columns.at]);
    for (const { column, item, max } of questions) {
      const marks = UNGRADED.test(String(row[column])) ? undefined : optionalNumber(row[column], item);
      if (marks === undefined) {
        reading.skip(NO_OUTCOME, line);
        continue;
      }
      const response = defined({ learner, item, line, ...marksOutOf(marks, max), at });
      checkOutcome(response);
      into.push(response);
    }
  };
  return { kind: "responses", batches: attemptsInOrder(table, read, reading), items: [], quiz: true };
}
