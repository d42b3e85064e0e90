import { XMLValidator } from "fast-xml-parser";
import type { FileItem } from "../files/contents.ts";
import { ItemList } from "../files/item-list.ts";
import { Reading } from "../files/reading.ts";
import { aikenQuestions } from "./aiken.ts";
import { giftQuestions } from "./gift.ts";
import { descendants, parseMarkup } from "./markup.ts";
import { moodleQuestions } from "./moodle-xml.ts";
import { qtiQuestion } from "./qti.ts";
import { qti1Questions } from "./qti1.ts";
import { addQuestions, type Question } from "./question.ts";

export type QuestionFormat = "XML" | "GIFT" | "Aiken";

/** The questions of Moodle XML or QTI; undefined for other XML, such as a package's manifest. */
function xmlQuestions(xml: string, reading: Reading): Question[] | undefined {
  const body = xml.trimStart();
  const verdict = XMLValidator.validate(body);
  if (verdict !== true) {
    const above = xml.slice(0, xml.length - body.length).split("\n").length - 1;
    throw reading.fault(
      `this is not well-formed XML: ${verdict.err.msg.replace(/\s+/g, " ").slice(0, 200)}`,
      verdict.err.line + above,
    );
  }
  try {
    const [root] = descendants(parseMarkup(xml, true), /./);
    if (root?.name === "questestinterop") {
      reading.summary.format = "QTI 1.2";
      return qti1Questions(root);
    }
    if (root?.name !== "quiz" && root?.name !== "assessmentitem") return undefined;
    reading.summary.format = root.name === "quiz" ? "Moodle XML" : "QTI";
    return root.name === "quiz" ? moodleQuestions(root) : [qtiQuestion(root)];
  } catch (error) {
    throw reading.locate(error, undefined);
  }
}

const tidy = (text: string): string => text.replace(/\r\n?/g, "\n").replace(/^(\s*)```\w*(\n[^]*)```\s*$/, "$1$2");

export function readQuestionFile(text: string, format: QuestionFormat, reading: Reading): FileItem[] {
  reading.summary.format = format;
  const questions = { XML: xmlQuestions, GIFT: giftQuestions, Aiken: aikenQuestions }[format](tidy(text), reading);
  if (!questions)
    throw reading.fault("is XML, but neither Moodle XML nor a QTI item. Give the item's file, or its whole package.");
  const list = new ItemList(reading);
  addQuestions(questions, list, reading);
  return list.items;
}

/** Reads the items among the XML files of a QTI content package. */
export async function readQuestionPackage(
  files: AsyncIterable<{ name: string; text: string }>,
  reading: Reading,
): Promise<FileItem[]> {
  const list = new ItemList(reading);
  const { summary } = reading;
  for await (const { name, text } of files) {
    const inside = new Reading(reading.options, { ...summary, file: `${summary.file}: ${name}` });
    addQuestions(xmlQuestions(tidy(text), inside) ?? [], list, inside);
    summary.format ||= inside.summary.format;
  }
  if (!summary.format) throw reading.fault("is a zip archive, but neither an .xlsx workbook nor a QTI package.");
  return list.items;
}
