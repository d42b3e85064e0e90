import { marksOutOf, sameAnswer, truth } from "../cells/credit.ts";
import { isMissing, recoded } from "../cells/missing.ts";
import { smallNumber } from "../cells/number.ts";
import type { FileResponse, ResponseContents } from "../files/contents.ts";
import { defined } from "../files/plain-values.ts";
import { quoted, type Reading } from "../files/reading.ts";
import { listed } from "../files/summary.ts";
import { LIMITS } from "../../records/limits.ts";
import type { OutcomeFields } from "../../records/outcome.ts";
import { findColumns, headerKeys, reportColumns } from "../tables/columns.ts";
import { checkOutcome, NO_OUTCOME, optionalNumber } from "../tables/credit-cell.ts";
import { lacksColumn } from "../tables/long.ts";
import { givenMaximum } from "../tables/maxima.ts";
import { nameKey, RESPONSE_NAMES } from "../tables/names.ts";
import { sitterReader } from "../tables/people.ts";
import { namesTotals, readAllRows, repeatsHeader, type RowReader } from "../tables/rows.ts";
import { decimalMark, idOf, isBlank, textOf, type Row, type Table } from "../tables/table.ts";
import { durationReader, instantReader, lastDateColumn } from "../tables/time-columns.ts";
import { nameQuestions, type Answered } from "./name-questions.ts";
import type { Report } from "./products.ts";
import type { QuestionColumns, Recognised } from "./recognise.ts";

const UNFINISHED = new Set(["inprogress", "overdue", "neversubmitted", "notstarted"]);
const LEFT_BLANK = /^(?:|'?-|<Unanswered>)$/;
/** Words where marks belong, such as "Requires grading" in any language. */
const NOT_YET_MARKED = /^\p{L}[\p{L}\p{M}' ]{3,}$/u;
const USUAL_IDS = `email_address username id_number e_mail_adresse ${RESPONSE_NAMES.learner} id`;

const isWorded = (cell: unknown): boolean =>
  !isMissing(cell) && /\p{L}/u.test(String(cell)) && Number.isNaN(smallNumber(cell));

/** Reads the outcome of one question from a row. Marks that come with no maximum are given one later. */
function outcomeReader(
  report: Report,
  reading: Reading,
): (row: Row, question: QuestionColumns) => OutcomeFields | undefined {
  const decoded = recoded(reading.options);
  return (row, { cells, max: headed, title }) => {
    const [answer, key] = [cells.answer, cells.key].map((column) => textOf(row[column], false, title));
    const blank = cells.answer >= 0 && LEFT_BLANK.test(answer);
    // An answer is kept beside its key, where it names an option or can be marked again.
    const kept = cells.key >= 0 && !blank && answer.length <= LIMITS.answerLength ? answer : undefined;
    if (cells.marks < 0) {
      if (LEFT_BLANK.test(key)) return undefined;
      return blank ? { omitted: true } : { answer: kept, correct: sameAnswer(answer, key) };
    }
    let cell = decoded(isMissing(row[cells.remarked]) ? row[cells.marks] : row[cells.remarked]);
    let max = headed ?? optionalNumber(row[cells.max], `the full marks of ${title}`);
    const text = String(cell).trim();
    if (report.unanswered?.test(text)) return { marks: 0, max_marks: max, omitted: true };
    if (text.includes("/") && !isMissing(text)) {
      const [earned, outOf] = text.split("/");
      [cell, max] = [earned.replace(/^'/, ""), optionalNumber(outOf, title)];
    } else if (truth(cell) !== undefined) cell = Number(truth(cell)) * (max ?? 1);
    else if (NOT_YET_MARKED.test(text)) return undefined;
    const marks = optionalNumber(cell, `the mark for ${quoted(title)}`);
    if (marks === undefined || max === 0) return undefined;
    // A question that was not drawn for this learner has no marks. One that was left blank has 0.
    const outcome = { marks, max_marks: max, answer: kept, omitted: (blank && marks === 0) || undefined };
    checkOutcome({ ...outcome, ...marksOutOf(marks, max ?? Math.max(1, marks)) });
    return outcome;
  };
}

/** Puts each response's marks on its scale. Where a report has no full marks, they are the most that anyone earned. */
function settleMarks(responses: FileResponse[], reading: Reading): void {
  const most = new Map<string, number>();
  for (const { item, marks, max_marks: max } of responses)
    if (marks !== undefined && max === undefined) most.set(item, Math.max(most.get(item) ?? 0, marks));
  const guessed = [...most].filter(([item]) => givenMaximum(item, reading) === undefined);
  if (guessed.length > 0)
    reading.note(
      `The file has no full marks, so each question is out of the most that anyone earned: ${listed(guessed.map(([, marks]) => String(marks || 1)))}. To say otherwise, pass --max-marks ITEM=N.`,
    );
  for (const response of responses) {
    const { item, marks, max_marks: max } = response;
    if (marks !== undefined)
      Object.assign(response, marksOutOf(marks, max ?? givenMaximum(item, reading) ?? (most.get(item) || 1)));
  }
}

/** Reads a product's report of a quiz, oldest attempt first: it comes sorted as it was on the teacher's screen. */
export async function readReport(table: Table, recognised: Recognised, reading: Reading): Promise<ResponseContents> {
  const { report } = recognised;
  if (report.refusal) throw reading.fault(`is a ${report.name}. ${report.refusal}`);
  const unmarked = recognised.questions.find(({ max }) => Number.isNaN(max));
  if (unmarked)
    throw reading.fault(
      `the column after ${quoted(unmarked.title)} must be headed by the question's full marks.`,
      table.headerLine,
    );
  const keys = headerKeys(table, reading);
  const questions = recognised.questions.filter(
    ({ cells, max }) => max !== 0 && Object.values(cells).every((column) => column < 0 || keys[column] !== undefined),
  );
  const asked = new Set(questions.flatMap(({ cells }) => Object.values(cells)));
  const columns = findColumns(
    table,
    { at: report.at ?? "", state: "state status", attempt: "attempt", cohort: "cohort" },
    reading,
  );
  if (columns.at < 0 && report.at !== "" && reading.options.map?.at === undefined)
    columns.at = lastDateColumn(table, (column) => keys[column] !== undefined && !asked.has(column));
  const rowPerAttempt = questions.length > 1 || questions.every(({ cells }) => cells.number < 0);
  const sitters = sitterReader(table, report.learner ?? USUAL_IDS, rowPerAttempt && columns.attempt < 0, reading);
  if (sitters.columns.length === 0 && columns.at < 0) throw lacksColumn("learner", table, reading);
  const { at: dateColumn, cohort: cohortColumn } = columns;
  reportColumns(
    table,
    { learner: sitters.columns[0] ?? -1, at: dateColumn, cohort: cohortColumn },
    [...sitters.columns, columns.state, columns.attempt, ...asked],
    reading,
  );
  if (sitters.first.length > 1) reading.summary.columns.learner = sitters.first.map((at) => table.header[at]).join("+");
  reading.summary.format += `, ${report.name}`;
  if (report.note && !(reading.options.itemPrefix && report.note.includes("--item-prefix"))) reading.note(report.note);

  const readInstant = instantReader(table, dateColumn, reading);
  const readOutcome = outcomeReader(report, reading);
  const readTime = durationReader(
    1000,
    decimalMark(
      table,
      questions.map(({ cells }) => cells.seconds),
      reading,
    ),
    reading,
  );
  const others = [...table.header.keys()].filter((column) => !asked.has(column));
  const lastAsked = [...asked].reduce((last, column) => Math.max(last, column), 0);
  const read: RowReader<Answered> = (row, line, into) => {
    if (row.every(isBlank)) return;
    if (repeatsHeader(row, table)) return reading.skip("the header again", line);
    // A row of averages is named in the site's language, and has no other text but a remark after the questions.
    const worded = others.filter((column) => column < lastAsked && isWorded(row[column]));
    const bare =
      others.length > 3 && worded.length <= 1 && isMissing(row[dateColumn]) && isMissing(row[sitters.columns[0]]);
    if (bare || (worded.length === 1 && namesTotals(row[worded[0]])))
      return reading.skip("a row of totals or averages", line);
    const unfinished = report.at === "completed" && String(row[dateColumn]).trim().endsWith("-");
    if (unfinished || UNFINISHED.has(nameKey(textOf(row[columns.state], false, "state"))))
      return reading.skip("an unfinished attempt", line);
    const at = readInstant(row[dateColumn]);
    const learner = sitters.read(row, at);
    const cohort = idOf(row[cohortColumn], false, "cohort") || undefined;
    const sitting = JSON.stringify([learner, at, textOf(row[columns.attempt], false, "attempt").normalize("NFKC")]);
    for (const [place, question] of questions.entries()) {
      const { cells } = question;
      const number =
        cells.number < 0
          ? String(place + 1)
          : textOf(row[cells.number], false, "the question's number").normalize("NFKC");
      const outcome = report.unscored?.test(number) ? undefined : readOutcome(row, question);
      if (!outcome) {
        reading.skip(NO_OUTCOME, line);
        continue;
      }
      const time = readTime(row[cells.seconds], line);
      into.push({
        response: defined({ learner, item: "", line, ...outcome, time_ms: time, at, cohort }),
        item: question.item ?? (idOf(row[cells.item], false, "item") || undefined),
        stem: question.stem ?? textOf(row[cells.stem], false, "the question"),
        version: idOf(row[cells.version], false, "the key's version"),
        number,
        sitting,
      });
    }
  };
  const answered = await readAllRows(table, read, reading);
  const textOfStem = report.html ? (await import("../questions/markup.ts")).textOfMaybeHtml : undefined;
  const { responses, items } = nameQuestions(
    report.rowPerOption ? onePerQuestion(answered) : answered,
    textOfStem,
    reading,
  );
  settleMarks(responses, reading);
  async function* batches(): AsyncIterable<FileResponse[]> {
    yield responses.sort(({ at: x = "" }, { at: y = "" }) => (x < y ? -1 : x > y ? 1 : 0));
  }
  return { kind: "responses", batches: batches(), items, quiz: true };
}

/** Of a question's rows in one attempt, the one that has its marks. */
function onePerQuestion(answered: Answered[]): Answered[] {
  const best = new Map<string, Answered>();
  for (const row of answered) {
    const key = JSON.stringify([row.sitting, row.number, row.stem]);
    if (row.response.marks! > (best.get(key)?.response.marks ?? -Infinity)) best.set(key, row);
  }
  return [...best.values()];
}
