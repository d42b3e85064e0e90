/** How R, pandas, SQL, SPSS, spreadsheets and people write "no value". */
const MISSING = /^(?:|na|n\/a|#n\/a|<na>|nan|null|none|\\n|\.|-+|–|—|'-)$/i;

/** Whether a cell that should hold a number, a date or an outcome holds nothing. */
export function isMissing(cell: unknown): boolean {
  return cell === undefined || cell === null || cell === "" || (typeof cell === "string" && MISSING.test(cell.trim()));
}

/** Makes a function that empties the cells holding one of a study's own codes for "no answer", such as 9 or -99. */
export function withoutCodes(codes: string[] = []): (cell: unknown) => unknown {
  if (codes.length === 0) return (cell) => cell;
  const keys = new Set(codes.map((code) => code.toLowerCase()));
  return (cell) => (keys.has(String(cell).trim().toLowerCase()) ? undefined : cell);
}
