import { RecordFault, type Reading } from "../files/reading.ts";
import { htmlText, textOfMaybeHtml } from "./markup.ts";
import { choiceKey, numberKey, shortAnswerKey, topicsOf, trueFalseKey } from "./question.ts";
import type { Key, Question, Weighted } from "./question.ts";

/** While a question is cut up, each escaped character is held as one of Unicode's noncharacters, which no text uses. */
const ESCAPABLE = "\\:#={}~n";
const HELD = 0xfdd0;
const hold = (text: string): string =>
  text.replace(/\\([\\:#={}~n])/g, (_, character: string) => String.fromCharCode(HELD + ESCAPABLE.indexOf(character)));
const release = (text: string): string =>
  text.replace(/[\ufdd0-\ufdd7]/g, (held) => ESCAPABLE[held.charCodeAt(0) - HELD].replace("n", "\n"));

const FORMAT = /^\[(html|moodle|plain|markdown)\]/;
const formatOf = (text: string): string | undefined => FORMAT.exec(text.trim())?.[1];

function textOf(held: string, inherited?: string): string {
  const text = release(held.trim().replace(FORMAT, "")).trim();
  const format = formatOf(held) ?? inherited ?? "moodle";
  return format === "html" ? htmlText(text) : format === "moodle" ? textOfMaybeHtml(text) : text;
}

/** The answers between the braces, without their feedback. */
function answersOf(body: string, format: string | undefined): Weighted[] {
  return (/^[=~]/.test(body) ? body : `=${body}`).split(/(?=[=~])/).map((part) => {
    const answer = part.slice(1).split("#")[0].trim();
    const weight = /^%(-?\d+(?:\.\d+)?)%/.exec(answer);
    const credit = weight ? Number(weight[1]) / 100 : Number(part[0] === "=");
    return { text: textOf(answer.slice(weight?.[0].length), format), credit };
  });
}

function keyOf(braced: string, format: string | undefined): Key | string {
  const body = braced.split("####")[0].trim();
  if (body === "") return "essay";
  if (body.startsWith("#")) return numberKey(answersOf(body.slice(1).trim(), "plain"));
  const truth = /^(?:t|true|f|false)$/i.exec(body.split("#")[0].trim());
  if (truth) return trueFalseKey(/^t/i.test(truth[0]));
  if (!body.includes("~")) return body.includes("->") ? "matching" : shortAnswerKey(answersOf(body, "plain"));
  const choices = answersOf(body, format);
  if (choices.some(({ text }) => text === ""))
    throw new RecordFault("an option is empty. Write \\= or \\~ for those characters in a text.");
  return choiceKey(
    choices,
    choices.some(({ credit }) => credit >= 1),
  );
}

function questionOf(block: string): Pick<Question, "title" | "content"> {
  let text = hold(block).trim();
  const titleEnd = text.startsWith("::") ? text.indexOf("::", 2) : -1;
  const title = titleEnd < 0 ? undefined : release(text.slice(2, titleEnd)).trim() || undefined;
  if (titleEnd >= 0) text = text.slice(titleEnd + 2);
  const [open, close] = [text.indexOf("{"), text.indexOf("}")];
  if (open < 0 && close < 0) return { title, content: "description" };
  if (open < 0 || close < open || text.lastIndexOf("{") !== open)
    throw new RecordFault(
      "a question needs one pair of braces, with no empty line inside it and one after it. Write \\{ and \\} for braces in a text.",
    );
  const key = keyOf(text.slice(open + 1, close), formatOf(text));
  if (typeof key === "string") return { title, content: key };
  // Words after the braces make them a gap in a sentence. Stray quotes there do not.
  const after = text.slice(close + 1);
  const stem = text.slice(0, open) + (/[^\s";]/.test(after) ? `_____${after}` : "");
  return { title, content: { stem: textOf(stem) || title, ...key } };
}

/** Reads GIFT: questions between empty lines, each with its answers in braces. */
export function giftQuestions(text: string, reading: Reading): Question[] {
  const questions: Question[] = [];
  let category: string[] = [];
  let block: string[] = [];
  let comments: string[] = [];
  let line = 0;

  function finish(): void {
    // Moodle writes a question's id number and tags in a comment above it.
    const marked = (mark: string): string[] =>
      [...comments.join("\n").matchAll(/\[(id|tag):([^[\]\n]+)\]/g)].flatMap(([, kind, value]) =>
        kind === mark ? value.trim() : [],
      );
    try {
      const { title, content } = questionOf(block.join("\n"));
      const topics = [...new Set([...category, ...marked("tag")])];
      questions.push({
        line,
        id: marked("id")[0],
        title,
        content: typeof content === "string" ? content : { ...content, topics },
      });
    } catch (error) {
      throw reading.locate(error, line);
    }
  }

  for (const [index, content] of `${text}\n`
    .split("\n")
    .map((each) => each.trim())
    .entries()) {
    if (content.startsWith("//")) comments.push(content);
    else if (content.startsWith("$CATEGORY:")) category = topicsOf(content.slice("$CATEGORY:".length));
    else if (content !== "") {
      if (block.length === 0) line = index + 1;
      block.push(content);
    } else {
      if (block.length > 0) finish();
      [block, comments] = [[], []];
    }
  }
  return questions;
}
