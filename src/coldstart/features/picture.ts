import type { Item } from "../../records/item.ts";

const EMBEDDED = /<img\b|<svg\b|!\[[^\]]{0,200}\]\(|\\includegraphics|@@PLUGINFILE@@|\[(?:image|figure|picture)\b/i;
const KINDS =
  "figure|diagram|picture|image|illustration|photo(?:graph)?|map|graph|chart|scatter ?plot|histogram|drawing";
const POINTED_AT = new RegExp(
  [
    String.raw`\b(?:${KINDS})s?,? (?:(?:is |are )?shown|above|below|on the (?:left|right)|provided)\b`,
    String.raw`\b(?:following|accompanying|attached|adjacent) (?:${KINDS})s?\b`,
    String.raw`\b(?:shown|pictured|depicted|drawn) (?:in|on) the (?:${KINDS})\b`,
    String.raw`\b(?:look at|refer to|see|study) (?:the|this) (?:${KINDS})\b(?! of)`,
    String.raw`\bin (?:the|this) (?:figure|diagram|picture)\b`,
    String.raw`\b(?:figure|fig\.) \d`,
    String.raw`\bnot drawn to scale\b`,
  ].join("|"),
  "i",
);
/** Drawing code, which a solver can read. */
const SOURCE_GIVEN = /\[asy\]|\\begin\{tikzpicture\}/;

/** Whether an item leans on a picture, which a solver that is sent only text cannot see. */
export function refersToPicture({ passage = "", stem = "", options = [] }: Item): boolean {
  const text = [passage, stem, ...options.map((option) => option.text)].join("\n");
  return EMBEDDED.test(text) || (POINTED_AT.test(text) && !SOURCE_GIVEN.test(text));
}
