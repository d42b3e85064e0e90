import type { QuestionFormat } from "../questions/question-file.ts";
import { isKnownName } from "../tables/names.ts";

/** The format of a text, from its first few thousand characters. Standard input has no name to go by. */
export function textFormat(head: string, name: string): "JSON" | "table" | QuestionFormat {
  const text = head.trimStart().replace(/^```\w*\s+/, "");
  if (/\.gift(?:\.txt)?(?:\.gz)?$/i.test(name)) return "GIFT";
  if (/^(?:\{\s*["}]|\[\s*[[\]{"\d])/.test(text)) return "JSON";
  if (
    /^<[?!a-z]/i.test(text) &&
    /^<\?xml|<quiz[\s>]|<(?:\w+:)?(?:qti-)?assessment-?item\s|^<(?:!doctype )?html/i.test(text)
  )
    return "XML";
  const lines = text.split(/[\r\n]+/).map((line) => line.trim());
  // A sheet's cells may hold anything, so its header outranks what follows.
  const isHeader = (line: string): boolean =>
    !/[{}]|^\/\//.test(line) && line.split(/[,;\t|]/).filter((cell) => isKnownName(cell)).length >= 2;
  if (/\.[ct]sv(?:\.gz)?$/i.test(name) || isHeader(lines[0])) return "table";
  if (lines.some((line) => /^ANSWER\s*:\s*[A-Z]\b/i.test(line))) return "Aiken";
  if (lines.some((line) => /^::|^\$CATEGORY:/.test(line)) || /\{\s*(?:[=~#}]|(?:T|F|TRUE|FALSE)\s*[#}])/.test(text))
    return "GIFT";
  if (/^(?:\{|\[\s*$)/.test(text)) return "JSON";
  return lines.some((line, index) => /^A[.)] /.test(line) && /^B[.)] /.test(lines[index + 1] ?? ""))
    ? "Aiken"
    : "table";
}
