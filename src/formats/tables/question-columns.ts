/** In a sheet with a row for each question, tells the columns that describe the question from those of learners. */
import { sum } from "../../maths/statistics.ts";
import { isCredit, truth } from "../cells/credit.ts";
import { isMissing } from "../cells/missing.ts";
import { smallNumber } from "../cells/number.ts";
import type { Reading } from "../files/reading.ts";
import { findColumns, headerKeys } from "./columns.ts";
import { findOptionColumns } from "./item-options.ts";
import { isKnownName, ITEM_NAMES } from "./names.ts";
import { namesTotals } from "./rows.ts";
import type { Row, Table } from "./table.ts";

/** A heading made only of these words is about the question. One such word among others may be a surname. */
const ABOUT_THE_QUESTION = new Set(
  `question questions item items problem task id no nr number code type kind format title text stem prompt passage topic
  topics tag tags skill skills standard standards subject category domain unit chapter section lesson week year page order
  position version source author status image picture link url hint hints feedback explanation solution notes comment
  comments key answer answers option options points marks score weight max maximum min minimum possible out level
  difficulty facility discrimination bloom dok accuracy average avg mean median total sum count percent percentage rate
  class students players learners participants responses attempts time taken spent limit duration seconds sec secs s ms
  hh mm ss correct right incorrect wrong partial partially attempted unattempted answered unanswered skipped omitted blank
  graded ungraded required shuffle active reviewed approved calculator allowed word words step steps length
  is has of per in to be yet not`.split(/\s+/),
);
/** Alone, these are more likely a learner. */
const ALSO_A_NAME = /^(?:max|min|page|bloom|key|s)$/i;
const COUNTS_RIGHT = /\b(?:correct|right)\b/i;
const COUNTS_OTHERS = /incorrect|wrong|partial|unattempted|unanswered|not answered|skipped|omitted|blank|graded/i;
/** The most that a learner's column may hold, for its numbers to be taken as marks. */
const MOST_MARKS = 20;

export function isAboutTheQuestion(heading: string): boolean {
  const words = heading.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  if (words.length === 0) return heading !== "";
  return !ALSO_A_NAME.test(heading) && words.every((word) => ABOUT_THE_QUESTION.has(word));
}

export const questionRows = ({ sample }: Table): Row[] => sample.filter((row) => !row.slice(0, 2).some(namesTotals));

export const cellsOf = (rows: Row[], columns: number[]): unknown[] =>
  rows.flatMap((row) => columns.map((column) => row[column])).filter((cell) => !isMissing(cell));

/** Whether a column holds outcomes, though it may have words among them, such as "absent". */
export function holdsMarks(rows: Row[], column: number): boolean {
  const cells = cellsOf(rows, [column]);
  const isMark = (cell: unknown): boolean =>
    isCredit(cell) && !(smallNumber(cell) < 0 || smallNumber(cell) > MOST_MARKS);
  return cells.length > 0 && cells.filter(isMark).length * 2 >= cells.length;
}

/** Columns such as Correct and Incorrect that count learners, and so add up alike in every row. They are no key and no options. */
export function tallyColumns(table: Table): number[] {
  const rows = questionRows(table);
  const isCount = (cell: unknown): boolean => Number.isInteger(smallNumber(cell)) && smallNumber(cell) >= 0;
  const counting = (name: RegExp): number[] =>
    [...table.header.keys()].filter((at) => name.test(table.header[at]) && rows.every((row) => isCount(row[at])));
  const [right, others] = [counting(COUNTS_RIGHT), counting(COUNTS_OTHERS)];
  if (rows.length < 2 || right.length === 0 || others.length === 0) return [];
  const columns = [...new Set([...right, ...others])];
  const sums = rows.map((row) => sum(columns.map((at) => smallNumber(row[at]))));
  return new Set(sums).size === 1 ? columns : [];
}

/** Whether these columns often repeat one another in a row, and not from row to row, as learners' answers do. */
function holdAnswers(rows: Row[], columns: number[]): boolean {
  const repeated = rows.flatMap((row) => {
    const seen = new Set<unknown>();
    return cellsOf([row], columns).find((cell) => truth(cell) === undefined && seen.size === seen.add(cell).size) ?? [];
  });
  return repeated.length * 2 > rows.length && new Set(repeated).size > 1;
}

/** The columns of a seeming item sheet that may each be a learner's results, and what they hold. */
export function resultColumns(
  table: Table,
  reading: Reading,
): { columns: number[]; hold: "marks" | "answers" } | undefined {
  const { header } = table;
  const keys = headerKeys(table, reading);
  const fields = findColumns(table, ITEM_NAMES, reading);
  const { keyed, distractors } = findOptionColumns(table, keys, fields);
  const options = [...keyed.map(({ column }) => column), ...distractors];
  if (table.exact || [fields.b, fields.d].some((column) => column >= 0 && !options.includes(column))) return undefined;
  const rows = questionRows(table);
  const unexplained = [...header.keys()].filter(
    (at) =>
      keys[at] &&
      !options.includes(at) &&
      !isKnownName(header[at], reading.options.map) &&
      !isAboutTheQuestion(header[at]) &&
      cellsOf(rows, [at]).length > 0,
  );
  const marked = unexplained.filter((column) => holdsMarks(rows, column));
  const missed = (cell: unknown): boolean => truth(cell) === false || smallNumber(cell) === 0;
  const tallied = tallyColumns(table).length > 0;
  // An author's sheet may well have a yes or no or two of its own.
  const least = tallied ? 1 : options.length > 0 || fields.options >= 0 || fields.answer >= 0 ? 3 : 2;
  const cells = cellsOf(rows, marked);
  if (marked.length >= least && cells.some(missed) && !cells.every(missed)) return { columns: marked, hold: "marks" };
  if (unexplained.length >= least && (tallied || holdAnswers(rows, unexplained)))
    return { columns: unexplained, hold: "answers" };
  return undefined;
}
