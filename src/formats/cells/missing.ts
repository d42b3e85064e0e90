import type { ReadOptions } from "../files/options.ts";
import { smallNumber } from "./number.ts";

/** How R, pandas, SQL, SPSS, spreadsheets and people write "no value". */
const MISSING = /^(?:|na|n\/a|#n\/a|<na>|nan|null|none|\\n|\.|-+|–|—|'-)$/i;

/** Whether a cell that should hold a number, a date or an outcome holds nothing. */
export function isMissing(cell: unknown): boolean {
  return cell === undefined || cell === null || cell === "" || (typeof cell === "string" && MISSING.test(cell.trim()));
}

/** Makes a function that reads a study's own codes: it empties those for "no answer", such as 9, and scores the others. */
export function recoded({
  missing = [],
  codes = {},
}: Pick<ReadOptions, "missing" | "codes">): (cell: unknown) => unknown {
  // 9 and 9.0 are one code.
  const keyOf = (cell: unknown): unknown =>
    smallNumber(cell) ||
    String(cell)
      .trim()
      .toLowerCase()
      .replace(/^0[.,]0+$/, "0");
  const meanings = new Map(
    [...Object.entries(codes), ...missing.map((code) => [code, undefined] as const)].map(([code, meaning]) => [
      keyOf(code),
      meaning,
    ]),
  );
  if (meanings.size === 0) return (cell) => cell;
  return (cell) => {
    const key = keyOf(cell ?? "");
    return meanings.has(key) ? meanings.get(key) : cell;
  };
}
