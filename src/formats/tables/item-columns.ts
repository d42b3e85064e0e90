import { isCredit, truth } from "../cells/credit.ts";
import { isMissing } from "../cells/missing.ts";
import { smallNumber } from "../cells/number.ts";
import { quoted, type Reading } from "../files/reading.ts";
import { listed } from "../files/summary.ts";
import { headerKeys } from "./columns.ts";
import { splitHeading } from "./maxima.ts";
import { matchesPattern, nameKey, nameKeys, PERSON_NAMES } from "./names.ts";
import type { Row, Table } from "./table.ts";

const TOTAL = "score total total_score total_marks total_points sum summe gesamt totale totaal";
/** What a class list has beside its answers. A column of 0 and 1 under one of these names is no item. */
const ABOUT_THE_LEARNER = new Set(
  nameKeys(`${Object.values(PERSON_NAMES).join(" ")} ${TOTAL} subject age gender sex male female group class section school
    grade year cohort form booklet version country language weight attempt treatment condition average mean percent
    percentage pass passed rank ability theta notes comments sid status finished progress consent no nr roll_no seat`),
);
/** "View Count", "Submission ID", "Total (%)". */
const ABOUT_THE_SITTING =
  /^\D*\p{L}[ _](?:id|count|total|percent|attempts|status)$|^(?:total|number of|percent|current|final|overall|unposted)[ _]\D*$/iu;
/** Beside q1, the columns q1_rt and time_q1 are no items. */
const TIME_OF = /^(?:rt|time)(?=.)|(?<=.)(?:rt|time|duration|latency)(?:ms|s)?$/;
export const OPTION_LETTER = /^[a-h]$/i;

/** What the headings q1, q2 and q10a have in common. Undefined for a heading with no number. */
const familyOf = (heading: string): string | undefined => /^(\D*)\d/.exec(heading.toLowerCase())?.[1];

/** The sheet that a matrix is judged from: its learners' first rows, with the user's codes read. */
export interface Matrix {
  table: Table;
  sample: Row[];
  /** Columns that hold a field, such as the learner. */
  taken: Set<number>;
  keyRow?: Row;
}

/** Whether the trues and falses in these columns could be what a total beside them counts. If not, they are answers. */
function agreeWithTotal({ table, sample }: Matrix, items: number[]): boolean {
  const total = table.header.findIndex((name) => nameKeys(TOTAL).includes(nameKey(name)));
  const chosen = (cell: unknown): boolean => /^(?:true|false|yes|no|[tf])$/i.test(String(cell).trim());
  if (total < 0 || !sample.some((row) => items.some((column) => chosen(row[column])))) return true;
  const pairs = sample.map((row) => [
    items.filter((at) => truth(row[at])).length,
    smallNumber(String(row[total]).split(/[/%]/)[0]),
  ]);
  const sorted = pairs.filter(([, sum]) => sum >= 0).sort(([x], [y]) => x - y);
  return sorted
    .slice(1)
    .every(([count, sum], at) => Math.sign(count - sorted[at][0]) === Math.sign(sum - sorted[at][1]));
}

/** The columns that have a key. Beside numbered items with option letters, an unnumbered column of words holds remarks. */
function keyedColumns(columns: number[], keyRow: Row, { header }: Table, reading: Reading): number[] {
  const keyed = columns.filter((column) => !isMissing(keyRow[column]));
  const keyOf = (column: number): string => String(keyRow[column]).trim();
  if (keyed.filter((column) => OPTION_LETTER.test(keyOf(column))).length * 2 < keyed.length) return keyed;
  const unnumbered = strays(keyed.map((column) => header[column]));
  const remarks = keyed.filter((column) => unnumbered.has(header[column]) && /\p{L}\p{Ll}{2}/u.test(keyOf(column)));
  for (const column of remarks.slice(0, 12))
    reading.note(
      `${quoted(header[column])} is not taken as an item, as its key is ${quoted(keyOf(column))}. If it is one, name it with --item-columns.`,
    );
  return keyed.filter((column) => !remarks.includes(column));
}

/** Decides which of a matrix's columns are items, or refuses a table that only looks like one. */
export function itemColumns(matrix: Matrix, reading: Reading): number[] {
  const { table, sample, taken, keyRow } = matrix;
  const { header, headerLine } = table;
  const keys = headerKeys(table, reading);
  const free = [...header.keys()].filter((at) => keys[at] && !taken.has(at));
  const { itemColumns: pattern } = reading.options;
  if (pattern !== undefined) {
    const chosen = free.filter((column) => matchesPattern(header[column], pattern));
    if (chosen.length > 0) return chosen;
    throw reading.fault(
      `no column matches --item-columns "${pattern}". The columns are ${listed(header)}.`,
      headerLine,
    );
  }

  const names = new Set(keys.flatMap((key = "") => [key, key.replace(/score$|correct$/, "")]));
  const open = free.filter((at) => {
    const { id } = splitHeading(header[at]);
    const timed = TIME_OF.test(keys[at]!) && names.has(keys[at]!.replace(TIME_OF, ""));
    return !timed && !ABOUT_THE_LEARNER.has(nameKey(id)) && !ABOUT_THE_SITTING.test(id);
  });
  if (keyRow) return keyedColumns(open, keyRow, table, reading);
  const filled = (column: number): unknown[] => sample.map((row) => row[column]).filter((cell) => !isMissing(cell));
  const mostly = (column: number, test: (cell: unknown) => boolean): boolean => {
    const cells = filled(column);
    return cells.filter(test).length * 2 >= cells.length;
  };
  const credited = new Set(open.filter((column) => mostly(column, isCredit)));
  const worded = open.filter((column) => !credited.has(column));
  if (worded.filter((column) => mostly(column, (cell) => OPTION_LETTER.test(String(cell).trim()))).length > 1)
    throw reading.fault(
      "the cells are the options chosen. Add a row of the right ones, with KEY as its learner.",
      headerLine,
    );

  // Among q1 and q3, a column q2 of "x" is an item too, and its cells need explaining.
  const families = new Set([...credited].map((column) => familyOf(header[column])));
  const isKin = (column: number): boolean =>
    /^\D*\d+[a-z]?$/i.test(header[column]) &&
    families.has(familyOf(header[column])) &&
    mostly(column, (cell) => String(cell).length <= 3);
  const items = open.filter((column) => credited.has(column) || isKin(column));
  const text = worded.filter((column) => !isKin(column));
  const among = text.filter((column) => column > items[0] && column < items.at(-1)!);
  const questions = text.filter((column) => header[column].endsWith("?"));
  if (questions.length > 0 || (items.length > 1 && (among.length > 1 || !agreeWithTotal(matrix, items))))
    throw reading.fault(
      `this is no layout that Itemwise knows: its cells seem to hold answers, and not only marks. The columns are ${listed(header)}. To grade them, add a row of the right answers, with KEY as its learner. If some hold each item's marks, name them with --item-columns, such as --item-columns "Q*".`,
      headerLine,
    );
  for (const column of text.slice(0, 12))
    reading.note(
      `${quoted(header[column])} is not taken as an item, as it holds text such as ${quoted(filled(column).find((cell) => !isCredit(cell)))}.`,
    );
  return items;
}

/**
 * Refuses a log with unknown headings, whose columns of numbers would otherwise pass for items. None of them is numbered,
 * and a column of text tells each learner's many rows apart, as a column of items does.
 */
export function checkNotALog(
  { table, sample, taken }: Matrix,
  named: number[],
  items: number[],
  reading: Reading,
): void {
  const { header } = table;
  if (items.some((column) => familyOf(header[column]) !== undefined)) return;
  const distinct = (columns: number[]): number =>
    new Set(sample.map((row) => String(columns.map((at) => row[at])))).size;
  const item = [...header.keys()].find(
    (at) => header[at] && !taken.has(at) && !items.includes(at) && distinct([...named, at]) >= 2 * distinct(named),
  );
  if (item !== undefined)
    throw reading.fault(
      `each learner has several rows, but no column is known to name the item. The columns are ${listed(header)}. If a row is one response, pass --map "item=${header[item]},score=COLUMN". If the columns are the items, name them with --item-columns.`,
      table.headerLine,
    );
}

/** The columns that are unlike the numbered rest, and so may be no items. */
export function strays(ids: string[]): Set<string> {
  const numbered = ids.filter((id) => familyOf(id) !== undefined);
  return new Set(numbered.length > 1 ? ids.filter((id) => familyOf(id) === undefined) : []);
}
