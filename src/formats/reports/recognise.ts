import { smallNumber } from "../cells/number.ts";
import type { ReadOptions } from "../files/options.ts";
import type { Reading } from "../files/reading.ts";
import { columnsNamed } from "../tables/columns.ts";
import { nameKey, nameKeys } from "../tables/names.ts";
import { isBlank, type Table } from "../tables/table.ts";
import { LOGS, REPORTS, type Report, type Where } from "./products.ts";

/** One question's columns in a report, and what their headings say. */
export interface QuestionColumns {
  /** -1 for a cell that the report lacks. */
  cells: Record<keyof Report["cells"], number>;
  item?: string;
  stem?: string;
  max?: number;
  /** The heading that marks the question, for messages. */
  title: string;
}

export interface Recognised {
  report: Report;
  questions: QuestionColumns[];
}

type Sheet = Pick<Table, "header" | "sample">;

const CELLS = ["item", "number", "stem", "marks", "remarked", "max", "answer", "key", "seconds", "version"] as const;

function questionsOf(report: Report, { header, sample }: Sheet, columns: Map<string, number>): QuestionColumns[] {
  return header.flatMap((title, column) => {
    const match = report.each.exec(title) ?? report.each.exec(title.normalize("NFKC"));
    if (!match) return [];
    const filled = report.holds && sample.map((row) => row[column]).filter((cell) => !isBlank(cell));
    if (filled && !filled.some((cell) => report.holds!.test(String(cell).trim()))) return [];
    const fill = (template: string): string => template.replace(/\$(\d)/g, (_, group) => match[Number(group)]);
    const named = (names: string): number =>
      Math.max(...names.split("|").map((name) => columns.get(nameKey(fill(name))) ?? -1));
    const at = (where: Where = ""): number => (typeof where === "number" ? column + where : where ? named(where) : -1);
    const said = (where: Where | undefined): string | undefined =>
      typeof where === "string" ? fill(where) : where === undefined ? undefined : (header[column + where] ?? "");
    const cells = Object.fromEntries(CELLS.map((name) => [name, at(report.cells[name])])) as QuestionColumns["cells"];
    const { item, stem, max } = report.heading ?? {};
    if (report.paired && cells.answer < 0) return [];
    if (!report.refusal && cells.marks < 0 && (cells.key < 0 || cells.answer < 0)) return [];
    return {
      cells,
      title,
      item: report.capitals ? said(item)?.toUpperCase() : said(item),
      stem: said(stem),
      max: max === undefined ? undefined : smallNumber(said(max)),
    };
  });
}

/** The product whose report this is, and where its questions are. */
export function recogniseReport(sheet: Sheet): Recognised | undefined {
  const columns = new Map(sheet.header.map((name, column) => [nameKey(name), column] as const).reverse());
  for (const report of REPORTS) {
    if (report.beside && !nameKeys(report.beside).some((key) => columns.has(key))) continue;
    if (report.without && sheet.header.some((name) => report.without!.test(name))) continue;
    const questions = questionsOf(report, sheet, columns);
    if (questions.some(({ max }) => !Number.isNaN(max))) return { report, questions };
  }
  return undefined;
}

/** The user's options, with those of the product whose log this is behind them. */
export function logOptions(table: Table, reading: Reading): ReadOptions {
  const { options, summary } = reading;
  const keys = new Set(table.header.map(nameKey));
  const log = LOGS.find(({ columns }) => nameKeys(columns).every((key) => keys.has(key)));
  if (!log) return options;
  summary.format += `, ${log.name}`;
  const taken = new Set([...Object.values(options.map ?? {}), ...(options.ignore ?? [])].map(nameKey));
  const map = Object.entries(log.map).flatMap(([field, names]) => {
    const name = names.find((each) => !taken.has(nameKey(each)) && columnsNamed(table.header, each).length > 0);
    return name === undefined ? [] : [[field, name] as const];
  });
  return {
    ...options,
    map: { ...Object.fromEntries(map), ...options.map },
    codes: { ...log.codes, ...options.codes },
    missing: [...(log.missing ?? []), ...(options.missing ?? [])],
  };
}

/** Moodle's JSON drops all but letters and digits from a heading, so that "Q. 1 /0.50" is q1050. This puts them back. */
export function withMoodleHeadings(table: Table): Table {
  if (!table.exact || !table.header.some((name) => /^grade\d{2,}$/.test(name))) return table;
  const header = [...table.header];
  const open = new Set([...header.keys()].filter((column) => /^q\d{2,}$/.test(header[column])));
  const marks = table.sample.flatMap((row) => [...open].map((column) => String(row[column])));
  const decimals = marks.map((mark) => /[.,](\d+)$/.exec(mark)?.[1].length).find(Boolean) ?? 0;
  const maximum = new RegExp(`^(?:0|[1-9]\\d*)\\d{${decimals}}$`);
  for (let place = 1; open.size > 0 && place <= 2 * header.length; place++) {
    const rest = (column: number): string => header[column].slice(`q${place}`.length);
    const column = [...open].find((at) => header[at].startsWith(`q${place}`) && maximum.test(rest(at)));
    if (column !== undefined && open.delete(column))
      header[column] = `Q. ${place} /${Number(rest(column)) / 10 ** decimals}`;
  }
  return { ...table, header };
}
