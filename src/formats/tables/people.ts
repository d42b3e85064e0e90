import { isMissing } from "../cells/missing.ts";
import { quoted, RecordFault, type Reading } from "../files/reading.ts";
import { findColumns, headerKeys, mappedColumns } from "./columns.ts";
import { nameKeys, PERSON_NAMES } from "./names.ts";
import { idOf, joinedId, type Row, type Table } from "./table.ts";

const ANONYMOUS = /^an[oóô]n[iy]e?m(?:ous|[eo])?\.?$/i;
const EMAIL = /^[^\s@]+@[^\s@]+$/;
/** Two people can share what these columns hold, which is not so of an id. */
const OF_NAMES = new Set(nameKeys(`${Object.values(PERSON_NAMES).join(" ")} student pupil candidate player`));

/** The columns that together hold a learner's name: a first and a last one, or else a whole one. */
export function nameColumns(table: Table, reading: Reading): number[] {
  const { first_name: first, last_name: last, name } = findColumns(table, PERSON_NAMES, reading);
  const whole = headerKeys(table, reading)[name];
  // Beside "Surname", a column "Name" holds the rest of the name, or all of it.
  if (name >= 0 && (first < 0 || last < 0) && (whole === "name" || first + last === -2))
    return [first, name, last].filter((at) => at >= 0);
  return name >= 0 && whole !== "name" ? [name] : [first, last].filter((at) => at >= 0);
}

/**
 * Names the learner of each row in a sheet that has a row for each sitting. `choices` are the ways to do so, the best
 * first, each as the columns to join. A row that says it is anonymous is a learner of its own.
 */
export function learnerReader(
  table: Table,
  choices: number[][],
  askAboutNamesakes: boolean,
  reading: Reading,
): (row: Row, at: string | undefined) => string {
  const keys = headerKeys(table, reading);
  const { namesakes } = reading.options;
  const counts = new Map<string, number>();
  const nth = (name: string): number => counts.set(name, (counts.get(name) ?? 0) + 1).get(name)!;

  return (row, at) => {
    let anonymous = choices.length === 0;
    for (const columns of choices) {
      const id = joinedId(row, columns, table.exact, "learner");
      const withheld = ANONYMOUS.test(id.normalize("NFKC"));
      anonymous ||= withheld;
      if (id === "" || withheld || (choices.length > 1 && isMissing(id))) continue;
      const isName = columns.every((column) => OF_NAMES.has(keys[column]!)) && !/[\d@]/.test(id);
      const count = namesakes === "different" || (isName && askAboutNamesakes && !namesakes) ? nth(id) : 1;
      if (count === 1) return id;
      if (namesakes) return `${id} (${count})`;
      throw new RecordFault(
        `${quoted(id)} has another row above. Pass --namesakes different if they are two people, or --namesakes same if one sat twice.`,
      );
    }
    if (!anonymous) throw new RecordFault("the learner is empty. Fill it in, or remove the row.");
    // The time keeps this learner the same in a later export, and apart from another quiz's.
    const name = at === undefined ? "anonymous" : `anonymous ${at}`;
    reading.note("Each anonymous row is a learner of its own.");
    return idOf(`${name} #${nth(name)}`, true, "learner");
  };
}

/** Reads a report's learners: as the user maps them, by the first of `ids` that a row fills, by e-mail address, or by name. */
export function sitterReader(
  table: Table,
  ids: string,
  askAboutNamesakes: boolean,
  reading: Reading,
): { columns: number[]; first: number[]; read: ReturnType<typeof learnerReader> } {
  const keys = headerKeys(table, reading);
  // One address in every row is a teacher's.
  const holdsEmails = (column: number): boolean => {
    const cells = table.sample.map((row) => String(row[column]).trim());
    const people =
      new Set(cells.filter((cell) => EMAIL.test(cell))).size + cells.filter((cell) => ANONYMOUS.test(cell)).length;
    return people * 3 > cells.length;
  };
  const single = [
    ...nameKeys(ids).map((key) => keys.indexOf(key)),
    keys.findIndex((key, at) => key && holdsEmails(at)),
  ];
  const mapped = mappedColumns(table, "learner", reading);
  const found = [...[...new Set(single)].filter((at) => at >= 0).map((at) => [at]), nameColumns(table, reading)];
  const choices = mapped ? [mapped] : found.filter((columns) => columns.length > 0);
  return {
    columns: choices.flat(),
    first: choices[0] ?? [],
    read: learnerReader(table, choices, askAboutNamesakes, reading),
  };
}
