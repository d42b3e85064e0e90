import { Parser } from "htmlparser2";
import { RecordFault } from "../files/reading.ts";

/** An HTML or XML element. Names lose their prefix, case and hyphens, so that QTI 2 and QTI 3 spell them alike. */
export interface Element {
  name: string;
  attributes: Map<string, string>;
  children: (Element | string)[];
  line: number;
}

const DEEPEST = 400;
const BLOCKS = new Set("p div br li tr h1 h2 h3 h4 h5 h6 pre blockquote table prompt figcaption".split(" "));
/** What a learner does not see while answering. */
const UNSEEN = new Set("script style annotation feedbackinline feedbackblock rubricblock".split(" "));
const MATHS_JOINS = new Map([
  ["mfrac", "/"],
  ["msup", "^"],
  ["msub", "_"],
]);

const plainName = (name: string): string =>
  name
    .slice(name.indexOf(":") + 1)
    .toLowerCase()
    .replace(/^qti-|-/g, "");

/** Parses markup into a tree under a nameless root. */
export function parseMarkup(markup: string, xmlMode: boolean): Element {
  const open: Element[] = [{ name: "", attributes: new Map(), children: [], line: 1 }];
  let line = 1;
  let counted = 0;
  const parser: Parser = new Parser(
    {
      onopentag(name, given) {
        if (open.length > DEEPEST) throw new RecordFault(`elements are nested more than ${DEEPEST} deep.`);
        for (; counted < parser.startIndex; counted++) if (markup[counted] === "\n") line++;
        const attributes = new Map(Object.entries(given).map(([key, value]) => [plainName(key), value]));
        const element = { name: plainName(name), attributes, children: [], line };
        open.at(-1)!.children.push(element);
        open.push(element);
      },
      onclosetag: () => open.length > 1 && open.pop(),
      ontext: (text) => open.at(-1)!.children.push(text),
    },
    { xmlMode },
  );
  parser.end(markup);
  return open[0];
}

export function childrenNamed(parent: Element | undefined, name: string): Element[] {
  return parent?.children.filter((node): node is Element => typeof node !== "string" && node.name === name) ?? [];
}

/** The first element down this path of names. */
export function child(parent: Element | undefined, ...path: string[]): Element | undefined {
  return path.reduce((element, name) => childrenNamed(element, name).at(0), parent);
}

/** The outermost elements below `parent` whose names match. */
export function descendants(parent: Element | undefined, name: RegExp): Element[] {
  return (parent?.children ?? []).flatMap((node) =>
    typeof node === "string" ? [] : name.test(node.name) ? node : descendants(node, name),
  );
}

/** An element's own characters, as they are. */
export function rawText(element: Element | undefined): string {
  return (element?.children.filter((node) => typeof node === "string") ?? []).join("").trim();
}

type Substitute = (element: Element) => string | undefined;

function render(node: Element | string, substitute: Substitute | undefined, preformatted: boolean): string {
  // Inside <pre>, a figure space stands in for each space until the rest has been tidied.
  if (typeof node === "string") return preformatted ? node.replaceAll(" ", "\u2007") : node.replace(/\s+/g, " ");
  const { name, attributes, children } = node;
  const substituted = UNSEEN.has(name) ? "" : substitute?.(node);
  if (substituted !== undefined) return substituted;
  if (name === "img" || name === "object")
    return attributes.get("alt") ? `[image: ${attributes.get("alt")}]` : "[image]";
  const parts = children.map((inner) => render(inner, substitute, preformatted || name === "pre"));
  const term = (text: string): string => (/^\w+$/.test(text.trim()) ? text.trim() : `(${text.trim()})`);
  if (MATHS_JOINS.has(name))
    return parts
      .filter((part) => part.trim())
      .map(term)
      .join(MATHS_JOINS.get(name));
  const text = parts.join("");
  if (name === "sup" || name === "sub") return (name === "sup" ? "^" : "_") + term(text);
  if (name === "msqrt") return `√${term(text)}`;
  return BLOCKS.has(name) ? `\n${text}\n` : name === "td" || name === "th" ? `${text} ` : text;
}

/** What a reader sees, as plain text: a line for each block, x^2 for a power, and [image: its description] for a picture. */
export function visibleText(element: Element | undefined, substitute?: Substitute): string {
  const lines = element ? render(element, substitute, false).split("\n") : [];
  const tidy = lines.map((line) => line.replace(/ +/g, " ").replace(/^ /, "").trimEnd().replaceAll("\u2007", " "));
  return tidy.filter(Boolean).join("\n");
}

export function htmlText(html: string): string {
  return visibleText(parseMarkup(html, false));
}

/** The text of what may be HTML. An author who writes a<b has none. */
export function textOfMaybeHtml(text: string): string {
  return /<\/[a-z]|<br|<img |&(?:[a-z]{2,6}|#\d+);/i.test(text) ? htmlText(text) : text;
}
