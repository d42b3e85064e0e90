/** How R, pandas, SQL, SPSS, spreadsheets and people write "no value". */
const MISSING = /^(?:|na|n\/a|#n\/a|<na>|nan|null|none|\\n|\.|-+|–|—|'-)$/i;

/** Whether a cell that should hold a number, a date or an outcome holds nothing. */
export function isMissing(cell: unknown): boolean {
  return cell === undefined || cell === null || cell === "" || (typeof cell === "string" && MISSING.test(cell.trim()));
}
