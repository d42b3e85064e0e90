/** Where something may happen: a line ends, a sentence may end, or a formula or code may begin. */
const LANDMARK = /\n|[.?!]+["'”’)\]*_]*|[。？！]+[」』”）]*|```|`|\$\$|\$|\\[[($\\]|\\begin\{/g;
const BLANK_LINE = /[^\S\n]*\n/y;
const HEADING = /[^\S\n]{0,8}(?:#{1,6} |---)/y;
/** A line that ends in a colon belongs with what it introduces, even across a blank line. */
const INTRODUCES = /:\*{0,2}$/;
const NEXT_CHARACTER = /\s*(\S?)/y;
const CONTENT = /[\p{L}\p{N}]/u;

/** These never end a sentence. */
const ABBREVIATION = /(?:^|[^\p{L}])(?:e\.g|i\.e|cf|vs|viz|approx|resp|Dr|Mr|Mrs|Ms|Prof|St|Mt|Sr|Jr)$/iu;
/** These end one unless a number or a bracket follows. */
const BEFORE_NUMBER = /(?:^|[^\p{L}])(?:eqs?|figs?|pp|vol|ch|al|ca)$/iu;
/** These end one only before a capital letter. */
const BEFORE_CAPITAL = /(?:\.\p{L}|(?:^|[^\p{L}])(?:etc|al|inc|ltd|co|ft|in|lbs?|oz|sq|min|hrs?|mi))$/iu;
/** `1.`, `b.` or `**Step 2.` at the start of a line or a sentence, or a number after a colon. */
const LIST_MARKER = /(?:(?:^|\n)[\s#*>(-]*(?:(?:Step|Case|Part) )?(?:\d{1,2}|[A-Za-z]|[ivx]{2,4})|: 1)$/;
/** The last initial in `J. K. Rowling` or `Booker T. Washington`, but not the letter in `Option B. It says`. */
const INITIAL = /(?:\b[A-Z]\.|\b(?!Option|Choice|Answer|Point|Text|So|Then|But|And|Not)[A-Z][a-z]+) [A-Z]$/;
const FIRST_INITIAL = / [A-Z]\. [A-Z]/y;
/** How far back the patterns above need to look. */
const LOOK_BACK = 20;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Whether the punctuation from `at` to `end` closes the sentence that began at `start`. */
function endsSentence(text: string, start: number, at: number, end: number): boolean {
  if (text[at] > "\x7f") return true;
  const [gap, following] = matchAt(NEXT_CHARACTER, text, end)!;
  if (gap === following) return false;
  const before = at - start > LOOK_BACK ? `x${text.slice(at - LOOK_BACK, at)}` : text.slice(start, at);
  if (gap.includes("\n")) return !ABBREVIATION.test(before);
  const lowerCase = following !== following.toUpperCase();
  // A factorial: `5! = 120`, `n! is even`.
  if (text[at] === "!") return !(lowerCase || "=+-*/×·<>≈()\\".includes(following));
  // An ellipsis or a quotation inside a sentence.
  if (end - at > 1) return following !== following.toLowerCase() || (text[at + 1] !== "." && !lowerCase);
  if (text[at] === "?") return true;
  if (ABBREVIATION.test(before) || LIST_MARKER.test(before)) return false;
  if (/[\d(]/.test(following) && BEFORE_NUMBER.test(before)) return false;
  if (following === following.toLowerCase()) return !BEFORE_CAPITAL.test(before);
  return !INITIAL.test(before) && !(/\b[A-Z]$/.test(before) && matchAt(FIRST_INITIAL, text, end));
}

/**
 * Splits text at full stops, blank lines, headings and rules, but not inside numbers, abbreviations, formulas or code, nor
 * after a list's markers. Pieces with no letter or digit, such as rules, are left out. Takes linear time.
 */
export function splitSentences(source: string): string[] {
  const text = source.replace(/\r\n?/g, "\n");
  const spanEnd = verbatimSpans(text);
  const sentences: string[] = [];
  let start = 0;
  let lineStart = 0;

  function cut(end: number): void {
    const sentence = text.slice(start, end).trim();
    if (CONTENT.test(sentence)) sentences.push(sentence);
    start = end;
  }

  for (let position = 0, match; (match = matchAt(LANDMARK, text, position));) {
    const { 0: mark, index: at } = match;
    position = at + mark.length;
    if (mark === "\n") {
      const line = text.slice(lineStart, at).trim();
      const heading = matchAt(HEADING, text, lineStart) ?? matchAt(HEADING, text, position);
      if (heading || (line && !INTRODUCES.test(line) && matchAt(BLANK_LINE, text, position))) cut(position);
      lineStart = position;
    } else if (!"`$\\".includes(mark[0])) {
      if (endsSentence(text, start, at, position)) cut(position);
    } else if (mark !== "\\$" && mark !== "\\\\") {
      position = spanEnd(mark, at);
    }
  }
  cut(text.length);
  return sentences;
}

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
function verbatimSpans(source: string): (opener: string, at: number) => number {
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
