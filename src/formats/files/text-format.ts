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

const LINES_JUDGED = 30;

/** Knowledge-tracing data sets: for each learner a count, a line of that many items, and a line of outcomes. */
function isThreeLineLog([count, items = "", outcomes = ""]: string[]): boolean {
  const width = (line: string): number => line.replace(/,\s*$/, "").split(",").length;
  return (
    /^\d+,?$/.test(count) &&
    /^[01](?:,[01])*,?$/.test(outcomes) &&
    [items, outcomes].every((line) => width(line) === parseInt(count))
  );
}

/** What Winsteps, ConQuest and scanners write: an id, and then one character for each item with nothing between them. */
function isFixedWidth(lines: string[]): boolean {
  return (
    lines.length > 1 &&
    lines.every((line) => line.length === lines[0].length && /^[^,;\t|"]*[a-e\d.*]{3} *$/i.test(line))
  );
}

/** What to tell the user, if a text that begins so has a layout that is known and not read. */
export function unreadLayout(head: string): string | undefined {
  const lines = head.split(/[\r\n]+/, LINES_JUDGED).filter((line) => line.trim() !== "" && line.length < 2000);
  if (lines.length > 2 && isThreeLineLog(lines.map((line) => line.trim())))
    return "is a three-line log (a count, the items, the outcomes), which is not read. Write it with a row for each response, under the header learner,item,score.";
  if (isFixedWidth(lines.length > 2 ? lines.slice(0, -1) : lines))
    return "is fixed-width, with no header and no separators, which is not read. Split it into a column for each item, name them in a first row, and add a row of right answers with KEY as its learner.";
  return undefined;
}
