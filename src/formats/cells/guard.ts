/*
 * Text that a spreadsheet would run, or that the reader would tidy, is written behind an apostrophe. Each pattern also
 * matches its own guarded form, so that text which merely looks guarded is guarded again, and `unguard` is exact.
 */
const FORMULA_OR_NA = /^'*(?:[=+\-@＝＋－＠]|NA$)/;
const SPACE_AROUND = /^'*\s|\s'*$/;
/** What no one can see in a cell: Windows line ends, no-break and zero-width spaces, and accents stored apart as by macOS. */
const UNSEEN = /[\r\u00a0\u202f\u200b\u1100-\u11ff]|[\u0300-\u036f]|\u3099|\u309a/;

/** An empty text, where that differs from no text. */
export const EMPTY_TEXT = "''";

const isFragile = (text: string): boolean => /^'{2,}$/.test(text) || SPACE_AROUND.test(text) || UNSEEN.test(text);

/** Text as it is written to a cell. */
export function guard(text: string): string {
  if (isFragile(text)) return `'${text}'`;
  return FORMULA_OR_NA.test(text) ? `'${text}` : text;
}

/** Whether a cell is all ASCII, with no space or apostrophe. Most ids are, and this is quicker than any pattern. */
function isPlain(cell: string): boolean {
  for (let index = 0; index < cell.length; index++) {
    const code = cell.charCodeAt(index);
    if (code <= 39 || code > 126) return false;
  }
  return true;
}

/** The text that a cell stands for: without its guard, or else tidied, so that two cells that look alike are alike. */
export function unguard(cell: string): string {
  if (isPlain(cell)) return cell;
  const text = cell.trim();
  if (text.startsWith("'") && text.endsWith("'") && isFragile(text)) return text.slice(1, -1);
  if (text.startsWith("'") && FORMULA_OR_NA.test(text)) return text.slice(1);
  if (!UNSEEN.test(text)) return text;
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/[\u00a0\u202f]/g, " ")
    .replaceAll("\u200b", "")
    .normalize()
    .trim();
}
