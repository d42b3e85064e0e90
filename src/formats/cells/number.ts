import { quoted, RecordFault } from "../files/reading.ts";

export type DecimalMark = "." | ",";

const PLAIN = /^[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?$/i;
const GROUPED = /^[+-]?[1-9]\d{0,2}([,. '’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?$/;
/** 1.234 or 1,234: a little over one, or over a thousand. */
const EITHER = /^[+-]?[1-9]\d{0,2}([.,])\d{3}$/;

/** The value of a cell of nothing but digits, or -1. Most cells are such, and this is quicker than `Number`. */
export function digits(cell: unknown): number {
  if (typeof cell !== "string" || cell.length === 0 || cell.length > 15) return -1;
  let value = 0;
  for (let index = 0; index < cell.length; index++) {
    const digit = cell.charCodeAt(index) - 48;
    if (digit < 0 || digit > 9) return -1;
    value = value * 10 + digit;
  }
  return value;
}

/** Full-width digits, no-break spaces and typeset minus signs become plain ones. */
function plain(text: string): string {
  return text.normalize("NFKC").trim().replace("−", "-");
}

/** A number that is never in the thousands, such as a score, so that a lone point or comma is its decimal mark. NaN if none. */
export function smallNumber(cell: unknown): number {
  if (typeof cell !== "string") return typeof cell === "number" && Number.isFinite(cell) ? cell : NaN;
  const whole = digits(cell);
  if (whole >= 0) return whole;
  const text = PLAIN.test(cell) ? cell : plain(cell);
  if (PLAIN.test(text)) return smallNumber(Number(text.replace(",", ".")));
  const separator = GROUPED.exec(text)?.[1];
  return separator === undefined ? NaN : smallNumber(text.replaceAll(separator, ""));
}

/** A number of any size. NaN if none. */
export function largeNumber(cell: unknown, mark: DecimalMark | undefined): number {
  const separator = typeof cell === "string" ? EITHER.exec(plain(cell))?.[1] : undefined;
  if (separator === undefined || separator === mark) return smallNumber(cell);
  if (mark !== undefined) return Number(plain(cell as string).replace(separator, ""));
  throw new RecordFault(
    `${quoted(cell)} may have a decimal mark or a thousands separator. Pass --decimal . or --decimal ,`,
  );
}

/** The decimal mark of the first of these cells that can be read in only one way. */
export function decimalMarkOf(cells: unknown[]): DecimalMark | undefined {
  for (const cell of cells) {
    if (typeof cell !== "string" || digits(cell) >= 0) continue;
    const text = plain(cell);
    if (EITHER.test(text)) continue;
    const separator = GROUPED.exec(text)?.[1];
    if (separator === "." || separator === ",") return separator === "." ? "," : ".";
    const mark = /[.,]/.exec(text)?.[0];
    if (mark && !Number.isNaN(smallNumber(text))) return mark as DecimalMark;
  }
  return undefined;
}
