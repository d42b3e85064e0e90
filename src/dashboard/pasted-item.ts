import type { Item } from "../client/index.ts";
import { textFormat } from "../formats/files/text-format.ts";
import { blobSource, readItems } from "../formats/read.ts";
import { hash53 } from "../records/hash.ts";
import { InputError } from "../records/input-error.ts";
import { splitMaths } from "./split-maths.ts";

const NAME = "The question";
const OPTIONS = /^[ \t]*A[.)] .*\n\s*B[.)] /im;
const ANSWER_LINE = /(?:^|\n)[ \t]*ANSWER[ \t]*:[ \t]*(\S.*)$/i;
const JSON_OBJECT = /^(?:```\w*\s+)?(?:\[\s*)?\{\s*"[^"]*"\s*:/;

/** One pasted question. Its id is made from its wording, so scoring it again finds the same item. */
export async function pastedItem(pasted: string, trace: string): Promise<Item> {
  const { id: _, fold: _fold, ...item } = await read(pasted.trim());
  if (!item.stem && !item.passage) throw new InputError("There is no question. Type or paste one.");
  const id = `pasted-${hash53(JSON.stringify([item.passage, item.stem, item.options])).toString(36)}`;
  return { ...item, id, ...(trace.trim() !== "" && { traces: [{ text: trace }] }) };
}

type Question = Partial<Item> & { fold?: unknown };

/** A question is plain text, with or without a last line `ANSWER: …`, unless it is plainly in a format for items. */
async function read(text: string): Promise<Question> {
  const prose = splitMaths(text).flatMap((run) => (run.maths ? [] : run.text));
  const format = textFormat(prose.join(" "), NAME);
  if (JSON_OBJECT.test(text) || format === "XML") return readOne(text, NAME);
  // The Aiken reader is given the options alone, as a question may begin like another format.
  const options = text.search(OPTIONS);
  if (options > 0)
    return { ...(await readOne(`Options\n${text.slice(options)}`, NAME)), stem: text.slice(0, options).trim() };
  // Braces are also sets and LaTeX's groups, so they are GIFT only where they hold a key.
  if (format === "GIFT" && /(?<![\\\w}^_])\{\s*(?:[=~#]|(?:T|F|TRUE|FALSE)\s*[#}])|[\w?]\{[=~#]/.test(prose.join(" ")))
    return readOne(text, `${NAME}.gift`);
  const answer = ANSWER_LINE.exec(text);
  return answer ? { stem: text.slice(0, answer.index).trim(), answer: answer[1] } : { stem: text };
}

async function readOne(text: string, name: string): Promise<Question> {
  const { items, summary } = await readItems(name, blobSource(new Blob([text])));
  if (items.length > 1) throw new InputError(`That is ${items.length} questions. Paste one, or import them as a file.`);
  if (items.length === 0) throw new InputError(`No question was read: ${summary.skipped[0]?.reason ?? "it is empty"}.`);
  return items[0];
}
