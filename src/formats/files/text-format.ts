import type { QuestionFormat } from "../questions/question-file.ts";
import { isKnownName } from "../tables/names.ts";

const JSON_START = /^(?:\{\s*["}]|\[\s*[[\]{"\d]|[[{]\s*$)/;
const XML_ROOT = /^<\?xml|<(?:quiz|questestinterop)[\s>]|<(?:\w+:)?(?:qti-)?assessment-?item\s|^<(?:!doctype )?html/i;
const GIFT_MARK = /^[ \t]*(?:::|\$CATEGORY:)|\{\s*(?:[=~#}]|(?:T|F|TRUE|FALSE)\s*[#}])/m;
const AIKEN_ANSWER = /^[ \t]*ANSWER[ \t]*:[ \t]*[A-Z]\b/im;
const AIKEN_OPTIONS = /^A[.)] .*[\r\n]+B[.)] /m;

function isHeader(line: string): boolean {
  return !/[{}]|^\/\//.test(line) && line.split(/[,;\t|]/).filter((cell) => isKnownName(cell)).length >= 2;
}

/** The format of a text, mostly from its first few thousand characters, as standard input has no name to go by. */
export function textFormat(head: string, name: string): "JSON" | "table" | QuestionFormat {
  const text = head.trimStart().replace(/^```\w*\s+/, "");
  if (/\.gift(?:\.txt)?(?:\.gz)?$/i.test(name)) return "GIFT";
  if (JSON_START.test(text.replace(/^[ \t]*(?:\/\/|#).*/gm, "").trimStart())) return "JSON";
  if (text.startsWith("<") && XML_ROOT.test(text)) return "XML";
  // A sheet's cells may hold anything, so its name and header outrank what follows.
  if (/\.[ct]sv(?:\.gz)?$/i.test(name) || isHeader(text.split(/[\r\n]/, 1)[0])) return "table";
  if (AIKEN_ANSWER.test(text)) return "Aiken";
  if (GIFT_MARK.test(text)) return "GIFT";
  if (/\.(?:jsonl?|ndjson)(?:\.gz)?$/i.test(name) || text.startsWith("{")) return "JSON";
  return AIKEN_OPTIONS.test(text) ? "Aiken" : "table";
}
