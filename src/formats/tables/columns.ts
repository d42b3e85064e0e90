import type { Reading } from "../files/reading.ts";
import { listed } from "../files/summary.ts";
import { ITEM_NAMES, LEARNER_NAMES, nameKey, nameKeys, RESPONSE_NAMES, type Names } from "./names.ts";
import type { Table } from "./table.ts";

/** The position of each field's column, or -1. */
export type Columns<Field extends string> = Record<Field, number>;

const FIELDS = [...new Set([RESPONSE_NAMES, ITEM_NAMES, LEARNER_NAMES].flatMap(Object.keys))];

/** The header's names as keys, with the columns that the user leaves out blanked. */
export function headerKeys(table: Table, reading: Reading): (string | undefined)[] {
  const ignored = new Set(reading.options.ignore?.map(nameKey));
  return table.header.map(nameKey).map((key) => (ignored.has(key) ? undefined : key));
}

/** The column with this name, or the several that "A+B" names. None if one is not there. */
export function columnsNamed(header: string[], name: string): number[] {
  const find = (part: string): number =>
    header.includes(part) ? header.indexOf(part) : header.findIndex((heading) => nameKey(heading) === nameKey(part));
  const columns = find(name) >= 0 ? [find(name)] : name.split("+").map(find);
  return columns.includes(-1) ? [] : columns;
}

/** The columns that the user gives for an id, if any. */
export function mappedColumns(table: Table, field: "learner" | "item", reading: Reading): number[] | undefined {
  const name = reading.options.map?.[field];
  return name ? columnsNamed(table.header, name) : undefined;
}

/** Finds each field's column: where the user maps it, or else under its likeliest name. */
export function findColumns<Field extends string>(table: Table, names: Names<Field>, reading: Reading): Columns<Field> {
  const keys = headerKeys(table, reading);
  const map = new Map(Object.entries(reading.options.map ?? {}));
  const taken = new Set<string | undefined>();
  for (const [field, name] of map) {
    if (!FIELDS.includes(field))
      throw reading.fault(`--map names ${field}, which is no field. The fields are ${FIELDS.join(", ")}.`);
    const columns = name === "" ? [] : columnsNamed(table.header, name);
    if (columns.length > 1 && field !== "learner" && field !== "item")
      throw reading.fault(`--map joins columns for ${field}, but only a learner or an item can have several.`);
    for (const column of columns) taken.add(keys[column]);
    if (name !== "" && keys[columns[0]] === undefined)
      throw reading.fault(`there is no column "${name}". The columns are ${listed(table.header)}.`, table.headerLine);
  }
  const find = (field: Field): number => {
    const mapped = map.get(field);
    if (mapped !== undefined) return mapped === "" ? -1 : columnsNamed(table.header, mapped)[0];
    const key = nameKeys(names[field]).find((name) => keys.includes(name) && !taken.has(name));
    if (key === undefined) return -1;
    // Beside "A", the first option, a column "a" is the discrimination.
    const exact = table.header.indexOf(field);
    return exact >= 0 && keys[exact] === key ? exact : keys.indexOf(key);
  };
  return Object.fromEntries((Object.keys(names) as Field[]).map((field) => [field, find(field)])) as Columns<Field>;
}

/** Tells the user which columns are read, as fields or otherwise, and which are not. */
export function reportColumns(table: Table, fields: Columns<string>, others: number[], reading: Reading): void {
  const { header, sample, headerLine } = table;
  const used = new Set(others);
  for (const [field, column] of Object.entries(fields)) {
    if (column < 0) continue;
    const twin = header.indexOf(header[column], column + 1);
    if (twin >= 0 && header[column] !== "" && sample.some((row) => row[twin] !== row[column]))
      throw reading.fault(`two columns are named "${header[column]}". Rename or remove one.`, headerLine);
    used.add(column);
    if (nameKey(header[column]) !== nameKey(field))
      reading.summary.columns[field] = header[column] || `column ${column + 1}`;
  }
  reading.summary.ignored_columns = header.filter((name, column) => name !== "" && !used.has(column));
}
