/** An opening delimiter whose partner lies further off than this is taken for a stray character. */
const LONGEST_INLINE = 400;
const LONGEST_DISPLAY = 4000;

const isSpace = (character: string | undefined): boolean => character === " ";
const isDigit = (character: string | undefined): boolean =>
  character !== undefined && character >= "0" && character <= "9";

/**
 * Finds the ends of formulas and code in a text. The function returned takes an opening delimiter and its position,
 * and gives the position after its partner, or after the delimiter itself when it has none.
 * Positions must not go backwards: each search is remembered, which keeps a text of unclosed delimiters linear.
 */
export function verbatimSpans(source: string): (opener: string, at: number) => number {
  // An escaped dollar sign closes nothing.
  const text = source.replaceAll("\\$", "\\_");
  const found = new Map<string, number>();

  function next(closer: string, from: number): number {
    let at = found.get(closer) ?? -1;
    if (at < from) {
      at = text.indexOf(closer, from);
      found.set(closer, (at = at < 0 ? Infinity : at));
    }
    return at;
  }

  function block(closer: string, from: number, longest: number): number {
    const at = next(closer, from);
    return at - from <= longest ? at + closer.length : from;
  }

  function inline(closer: string, from: number): number {
    return next(closer, from) < next("\n", from) ? block(closer, from, LONGEST_INLINE) : from;
  }

  /** `$x$` and `$ x $` are formulas. In `$5 and $6` the padding is lopsided, and a digit follows. */
  function dollar(from: number): number {
    const end = inline("$", from);
    if (end === from || isDigit(text[end]) || isSpace(text[from]) !== isSpace(text[end - 2])) return from;
    return end;
  }

  return (opener, at) => {
    const from = at + opener.length;
    if (opener === "$") return dollar(from);
    if (opener === "`") return inline("`", from);
    if (opener === "```") return block("```", from, text.length);
    if (opener === "\\(") return block("\\)", from, LONGEST_INLINE);
    if (opener === "\\[") return block("\\]", from, LONGEST_DISPLAY);
    if (opener === "\\begin{") return block("\\end{", from, LONGEST_DISPLAY);
    return block("$$", from, LONGEST_DISPLAY);
  };
}
