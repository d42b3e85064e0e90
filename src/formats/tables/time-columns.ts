import { dateOrderOf, instant } from "../cells/date.ts";
import { inMilliseconds, writtenDuration } from "../cells/duration.ts";
import { isMissing } from "../cells/missing.ts";
import { digits, largeNumber, smallNumber, type DecimalMark } from "../cells/number.ts";
import { quoted, RecordFault, type Reading } from "../files/reading.ts";
import type { Columns } from "./columns.ts";
import type { Table } from "./table.ts";

/** A typical answer takes over a second and under five minutes, so a median outside that gap shows its unit. */
const LEAST_MILLISECONDS = 1000;
const MOST_SECONDS = 300;
const LEAST_UNIX_TIME = 1e8;

/** Gives a column named only "time" or "rt" to `at`, `time_ms` or `time_s`, by what it holds. */
export function settleTime(
  table: Table,
  columns: Columns<"time" | "at" | "time_ms" | "time_s">,
  reading: Reading,
): void {
  const column = columns.time;
  if (column < 0) return;
  columns.time = -1;
  const name = table.header[column];
  const cells = table.sample.map((row) => row[column]).filter((cell) => !isMissing(cell));
  const numbers = cells.map(smallNumber).filter((value) => value > 0);
  const median = numbers.sort((x, y) => x - y)[numbers.length >> 1];
  const dated =
    median === undefined
      ? cells.some((cell) => instant(cell, "dmy") ?? instant(cell, "mdy"))
      : median >= LEAST_UNIX_TIME;
  if (dated) {
    if (columns.at < 0) columns.at = column;
    return;
  }
  if (columns.time_ms >= 0 || columns.time_s >= 0 || cells.length === 0) return;
  const fix = `--map "time_s=${name}" or --map "time_ms=${name}"`;
  // Beside a date, 10:15:00 under "time" is as likely the time of day.
  const clock = name.toLowerCase() === "time" && cells.some((cell) => String(cell).includes(":"));
  if (median === undefined ? clock : median > MOST_SECONDS && median < LEAST_MILLISECONDS) {
    reading.note(`"${name}" does not show what it measures, and was not read. If it is the time taken, pass ${fix}.`);
    return;
  }
  const seconds = !(median >= LEAST_MILLISECONDS);
  columns[seconds ? "time_s" : "time_ms"] = column;
  if (median !== undefined)
    reading.note(
      `"${name}" was read as ${seconds ? "seconds" : "milliseconds"}, as its median is ${median}. To choose, pass ${fix}.`,
    );
}

/** Reads times taken, in milliseconds. One that cannot be read never costs the response. */
export function durationReader(
  unit: number,
  mark: DecimalMark | undefined,
  reading: Reading,
): (cell: unknown, line: number) => number | undefined {
  return (cell, line) => {
    const whole = digits(cell);
    if (whole >= 0) return whole * unit;
    if (isMissing(cell)) return undefined;
    const time = inMilliseconds(largeNumber(cell, mark), unit);
    if (Number.isFinite(time)) return time;
    const written = typeof cell === "string" ? writtenDuration(cell, mark) : undefined;
    if (written === undefined) reading.skip("only the time taken, which cannot be read", line);
    return written;
  };
}

/** Of the columns that hold dates with a time of day, the one with the latest, or -1. In a report, that is when an attempt ended. */
export function lastDateColumn({ header, sample }: Table, eligible: (column: number) => boolean): number {
  const moment = (cell: unknown): string | undefined =>
    /\d:\d\d/.test(String(cell)) ? (instant(cell, "dmy") ?? instant(cell, "mdy")) : undefined;
  const dated = [...header.keys()].filter(eligible).filter((column) => {
    const cells = sample
      .map((row) => row[column])
      .filter((cell) => !isMissing(cell))
      .slice(0, 20);
    return cells.filter(moment).length * 2 > cells.length;
  });
  const later = (x: number, y: number): number =>
    sample
      .slice(0, 50)
      .reduce((votes, row) => votes + (Math.sign(Date.parse(moment(row[x])!) - Date.parse(moment(row[y])!)) || 0), 0);
  return dated.sort(later).at(-1) ?? -1;
}

/** Reads the moments in a column. */
export function instantReader(table: Table, column: number, reading: Reading): (cell: unknown) => string | undefined {
  const order = reading.options.dates ?? dateOrderOf(table.sample.map((row) => row[column]));
  let lastCell: unknown;
  let last: string | undefined;
  return (cell) => {
    if (cell === lastCell) return last;
    const at = instant(cell, order);
    if (at === undefined && !isMissing(cell)) {
      const example =
        order === "dmy" ? "31/01/2027 10:00" : order === "mdy" ? "01/31/2027 10:00" : "2027-01-31T10:00:00Z";
      const name = table.header[column];
      throw new RecordFault(
        `${name} is ${quoted(cell)}, which is not a date such as ${example}. Correct it, or pass --ignore "${name}".`,
      );
    }
    lastCell = cell;
    return (last = at);
  };
}
