/** A run of plain text, or of LaTeX with its delimiters. */
export interface Run {
  text: string;
  maths?: { tex: string; display: boolean };
}

/** No form may hold its own opening, which keeps the search linear. */
const FORMS = [
  /\\\$/,
  /\$\$(?<dollars>(?:\\[^]|[^$\\])+)\$\$/,
  /\\\[(?<brackets>(?:\\[^[\]]|[^\\])+)\\\]/,
  /(?<block>\\begin\{(?<name>(?:align|equation|gather)\*?|array|cases|tabular)\}(?:(?!\\begin\{\k<name>\})[^])*?\\end\{\k<name>\})/,
  /\\\((?<parentheses>(?:\\[^()]|[^\\])+)\\\)/,
  // Pandoc's rule, which leaves prices alone: no space inside either dollar sign, and no digit after the second.
  /\$(?!\s)(?<dollar>(?:\\[^]|[^$\\])+)(?<!\s)\$(?!\d)/,
  // Spaces are let pass around what has a command or a power, as that is no price.
  /\$(?=[^$]*?(?:\\[a-z]{2}|\^))(?<spaced>(?:\\[^]|[^$\\])+)\$(?!\d)/,
];
const MATHS = new RegExp(FORMS.map(({ source }) => source).join("|"), "g");

export function splitMaths(text: string): Run[] {
  const runs: Run[] = [];
  let from = 0;
  for (const { 0: whole, index, groups } of text.matchAll(MATHS)) {
    const { dollars, brackets, block, parentheses, dollar, spaced } = groups as Partial<Record<string, string>>;
    const displayed = dollars ?? brackets ?? block;
    const tex = displayed ?? parentheses ?? dollar ?? spaced;
    const maths = tex && { tex: tabularAsArray(tex), display: displayed !== undefined };
    runs.push({ text: text.slice(from, index) }, maths ? { text: whole, maths } : { text: "$" });
    from = index + whole.length;
  }
  return [...runs, { text: text.slice(from) }];
}

/** Temml sets mathematics alone, and there a table is an array whose cells are text. */
function tabularAsArray(tex: string): string {
  const [, columns, body] = /^\s*\\begin\{tabular\}(?:\[\w\])?\{([^{}]*)\}([^]*)\\end\{tabular\}\s*$/.exec(tex) ?? [];
  if (!body) return tex;
  const cells = body
    .split(/((?<!\\)&|\\\\|\\hline)/)
    .map((part, at) => (at % 2 === 1 || part.trim() === "" ? part : `\\text{${part.trim()}}`));
  return `\\begin{array}{${columns}}${cells.join(" ")}\\end{array}`;
}
