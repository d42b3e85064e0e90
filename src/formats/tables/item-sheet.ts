import { share } from "../cells/credit.ts";
import { isMissing } from "../cells/missing.ts";
import { largeNumber, smallNumber, type DecimalMark } from "../cells/number.ts";
import type { FileItem } from "../files/contents.ts";
import { defined } from "../files/plain-values.ts";
import { ItemList } from "../files/item-list.ts";
import { textId } from "../questions/naming.ts";
import { quoted, RecordFault, type Reading } from "../files/reading.ts";
import { listed } from "../files/summary.ts";
import type { Item } from "../../records/item.ts";
import { findColumns, headerKeys, reportColumns, type Columns } from "./columns.ts";
import { optionalFlag, optionalNumber } from "./credit-cell.ts";
import { jsonOf, listOf, withNumbers, withoutNulls } from "./item-cells.ts";
import { findOptionColumns, optionReader } from "./item-options.ts";
import { ITEM_NAMES, nameKey } from "./names.ts";
import { parameterReader } from "./parameter-columns.ts";
import { tallyColumns } from "./question-columns.ts";
import { namesTotals, readAllRows, repeatsHeader } from "./rows.ts";
import { decimalMark, idOf, isBlank, optionalText, textOf, type Row, type Table } from "./table.ts";

type ItemColumns = Columns<keyof typeof ITEM_NAMES>;

const LEVELS = new Map([
  ...["easy", "e", "low"].map((word) => [word, "easy"] as const),
  ...["medium", "m", "med", "moderate"].map((word) => [word, "medium"] as const),
  ...["hard", "h", "high", "difficult"].map((word) => [word, "hard"] as const),
]);

/** Gives a column named "difficulty" to the parameter b or to the label, by its company and by what it holds. */
function settleDifficulty(table: Table, columns: ItemColumns, reading: Reading): void {
  const column = columns.difficulty;
  if (column < 0) return;
  columns.difficulty = -1;
  const name = table.header[column];
  const values = table.sample.map((row) => smallNumber(row[column])).filter((value) => !Number.isNaN(value));
  const calibrated = columns.b >= 0 || columns.d >= 0 || columns.parameters >= 0;
  const fractions = values.some((value) => !Number.isInteger(value));
  const shares = fractions && values.every((value) => value >= 0 && value <= 1);
  const logits = columns.sd >= 0 || columns.c >= 0 || (columns.a >= 0 && !shares);
  if (values.length > 0 && !calibrated && (logits || (columns.stem < 0 && values.some((value) => value < 0)))) {
    columns.b = column;
    // Beside estimates, a level is only their summary.
    if (nameKey(table.header[columns.label] ?? "") === "level") columns.label = -1;
  } else if (columns.label >= 0 || (calibrated && fractions)) return;
  else if (shares || (fractions && columns.stem < 0))
    throw reading.fault(
      `"${name}" may be a rating, a share correct or logits. Pass --map with label=${name}, facility=${name} or b=${name}.`,
      table.headerLine,
    );
  else columns.label = column;
}

/** A count of learners under "Correct" would otherwise become the key. */
function leaveOutTallies(table: Table, reading: Reading): void {
  const { ignore = [], map } = reading.options;
  const tallies = table.exact || map?.answer ? [] : tallyColumns(table).map((column) => table.header[column]);
  if (tallies.length === 0) return;
  reading.options = { ...reading.options, ignore: [...ignore, ...tallies] };
  reading.note(`${listed(tallies)} seem to count learners. If one is the key, pass --map answer=COLUMN.`);
}

function labelOf(cell: unknown, mark: DecimalMark | undefined): Item["label"] {
  if (isMissing(cell)) return undefined;
  const text = textOf(cell, false, "label").toLowerCase();
  const label = LEVELS.get(text) ?? largeNumber(typeof cell === "string" ? text.replace(/^level /, "") : cell, mark);
  if (Number.isNaN(label))
    throw new RecordFault(`label is ${quoted(cell)}, but it must be easy, medium, hard or a number.`);
  return label;
}

/** Reads a table with one item in each row: an author's sheet, a table of parameters, or an export. */
export async function readItemSheet(table: Table, reading: Reading): Promise<FileItem[]> {
  leaveOutTallies(table, reading);
  const { exact, header } = table;
  const columns = findColumns(table, ITEM_NAMES, reading);
  const options = findOptionColumns(table, headerKeys(table, reading), columns);
  const optionColumns = [...options.keyed.map(({ column }) => column), ...options.distractors];
  for (const name of ["a", "b", "c", "d"] as const) if (optionColumns.includes(columns[name])) columns[name] = -1;
  settleDifficulty(table, columns, reading);
  if (columns.b >= 0) columns.d = -1;
  else if (columns.d < 0) columns.a = columns.c = columns.sd = -1;
  // R writes row names under an empty heading.
  if (columns.id < 0 && ["", "X", "Unnamed: 0"].includes(header[0]) && table.sample.some((row) => !isBlank(row[0])))
    columns.id = 0;
  if (columns.id < 0 && columns.stem < 0)
    throw reading.fault(
      `no column names the item. The columns are ${listed(header)}. Pass --map id=COLUMN.`,
      table.headerLine,
    );
  const parameters = parameterReader(table, columns, optionColumns, reading);
  reportColumns(table, columns, [...optionColumns, ...parameters.used], reading);
  if (columns.id < 0)
    reading.note("There is no id column, so each id is made from the item's text and changes with it.");

  const readOptions = optionReader(table, options, columns);
  const mark = decimalMark(table, [columns.label], reading);
  const texts = (cell: unknown, field: string): string[] | undefined =>
    isBlank(cell) || (!exact && cell === "NA")
      ? undefined
      : listOf(cell, exact, field).map((text) => textOf(text, true, field));
  // An export has no totals, and may well have an item named "mean".
  const typed = !exact && columns.sd < 0 && columns.parameters < 0;
  const list = new ItemList(reading);

  const read = (row: Row, line: number): void => {
    let id = idOf(row[columns.id], exact, "id");
    const passage = optionalText(row[columns.passage], exact, "passage");
    const stem = optionalText(row[columns.stem], exact, "stem");
    if (id === "" && (columns.id >= 0 || !stem))
      throw new RecordFault(`the ${columns.id < 0 ? "stem" : "id"} is empty. Fill it in, or remove the row.`);
    if (!exact && ((id === "```" && row.length === 1) || repeatsHeader(row, table)))
      throw new RecordFault(`${quoted(id)} is not an item.`);
    if (typed && !stem && namesTotals(id)) return reading.skip("a row of totals or averages", line);
    const choice = readOptions(row);
    id ||= textId({ passage, stem, ...choice });
    const facility = row[columns.facility];
    const traces = jsonOf(row[columns.traces], "traces");
    const item = defined({
      id,
      passage,
      stem,
      ...choice,
      also_accept: texts(row[columns.also_accept], "also_accept"),
      case_sensitive: optionalFlag(row[columns.case_sensitive], "case_sensitive"),
      tolerance: optionalNumber(row[columns.tolerance], "tolerance"),
      topics: texts(row[columns.topics], "topics"),
      family: optionalText(row[columns.family], exact, "family"),
      group: optionalText(row[columns.group], exact, "group"),
      set: optionalText(row[columns.set], exact, "set") || undefined,
      step: optionalNumber(row[columns.step], "step"),
      label: labelOf(row[columns.label], mark),
      facility: Number.isNaN(share(facility)) ? optionalNumber(facility, "facility") : share(facility),
      parameters: withNumbers(jsonOf(row[columns.parameters], "parameters")) ?? parameters.read(row, line),
      traces: Array.isArray(traces) ? traces.map(withoutNulls) : traces,
      ratings: jsonOf(row[columns.ratings], "ratings"),
      metadata: jsonOf(row[columns.metadata], "metadata"),
      retired: optionalFlag(row[columns.retired], "retired"),
      dismissed: texts(row[columns.dismissed], "dismissed"),
      fold: optionalNumber(row[columns.fold], "fold"),
    });
    list.add(item, line);
  };
  await readAllRows(table, read, reading);
  return list.items;
}
