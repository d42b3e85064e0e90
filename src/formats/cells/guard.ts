/*
 * Text that a spreadsheet would run, or that the reader would tidy, is written behind an apostrophe. Each pattern also
 * matches its own guarded form, so that text which merely looks guarded is guarded again, and `unguard` is exact.
 */
const FORMULA_OR_NA = /^'*(?:[=+\-@＝＋－＠]|NA$)/;
const FRAGILE_SPACE = /^'*\s|\s'*$|\r/;

/** Text as it is written to a cell. */
export function guard(text: string): string {
  if (FRAGILE_SPACE.test(text)) return `'${text}'`;
  return FORMULA_OR_NA.test(text) ? `'${text}` : text;
}

/** The text that a cell stands for: without its guard, or else without the space around it. */
export function unguard(cell: string): string {
  const text = cell.trim();
  if (text.charCodeAt(0) !== 39) return text;
  if (text.endsWith("'") && FRAGILE_SPACE.test(text)) return text.slice(1, -1);
  return FORMULA_OR_NA.test(text) ? text.slice(1) : text;
}
