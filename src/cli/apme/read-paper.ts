import Papa from "papaparse";
import type { Attempt, Paper } from "../../calibration/apme/arms.ts";
import { describeSummary, type ResponseFile } from "../../formats/read.ts";
import { InputError } from "../../records/input-error.ts";
import { modulatedMarks, scoreOf } from "../../records/outcome.ts";
import { skipUngraded } from "../read-file.ts";

/** A response file's marks and times, by item. */
export async function readAttempts({ batches, summary }: ResponseFile): Promise<Paper> {
  const paper: Paper = { items: new Map(), lowestMarks: 0 };
  for await (const batch of batches) {
    for (const response of batch) {
      const score = scoreOf(response);
      if (score === undefined) {
        skipUngraded(summary, response.line);
        continue;
      }
      const { item, min_marks: lowest = 0, time_ms: timeMs } = response;
      paper.lowestMarks = Math.min(paper.lowestMarks, lowest);
      if (!paper.items.has(item)) paper.items.set(item, []);
      paper.items.get(item)!.push({ marks: modulatedMarks(response, score) + lowest, timeMs, count: 1 });
    }
  }
  console.error(describeSummary(summary));
  return paper;
}

type Row = Record<string, string | undefined>;

const HEADER_WITHIN = 20;
const ID_COLUMNS = ["question", "item", "id"];
const REST_COLUMNS = ["candidates", "not_correct", "wrong"];

/** Reads a table of how many got each item right. Undefined if the text is something else. */
export function readCountTable(text: string, file: string): Paper | undefined {
  const top = Papa.parse<string[]>(text, { preview: HEADER_WITHIN }).data.findIndex((cells) =>
    [ID_COLUMNS, ["correct"], REST_COLUMNS].every((names) => cells.some((cell) => names.includes(nameOf(cell)))),
  );
  if (top < 0) return undefined;

  const rows = Papa.parse<string[]>(text).data;
  const header = rows[top].map(nameOf);
  const paper: Paper = { items: new Map(), lowestMarks: 0 };
  rows.forEach((cells, index) => {
    if (index <= top || cells.every((cell) => cell.trim() === "")) return;
    const fault = (cause: string): InputError => new InputError(cause, { file, line: index + 1 });
    const row: Row = Object.fromEntries(header.map((name, column) => [name, cells[column]?.trim() || undefined]));
    const id = ID_COLUMNS.map((name) => row[name]).find(Boolean);
    if (id === undefined || paper.items.has(id)) throw fault("each row needs a question of its own.");
    const attempts = attemptsOf(row, fault);
    paper.lowestMarks = Math.min(paper.lowestMarks, ...attempts.map(({ marks }) => marks));
    paper.items.set(
      id,
      attempts.filter(({ count }) => count > 0),
    );
  });
  return paper;
}

const nameOf = (cell: string): string => cell.trim().toLowerCase().replace(/[ -]/g, "_");

function attemptsOf(row: Row, fault: (cause: string) => InputError): Attempt[] {
  const read = (name: string, pattern: RegExp, clean: (text: string) => string, wanted: string): number | undefined => {
    const text = row[name];
    if (text !== undefined && !pattern.test(text))
      throw fault(`${name} is ${JSON.stringify(text)}, but must be ${wanted}.`);
    return text === undefined ? undefined : Number(clean(text));
  };
  const count = (name: string): number | undefined =>
    read(name, /^(\d+|\d{1,3}([,. ]\d{3})+)$/, (text) => text.replace(/\D/g, ""), "a whole number");
  const marks = (name: string): number | undefined =>
    read(name, /^[+-]?\d+([.,]\d+)?$/, (text) => text.replace(",", "."), "a number");

  const [correct, wrong, unattempted, candidates] = ["correct", "wrong", "unattempted", "candidates"].map(count);
  const [marksCorrect = 1, marksWrong = 0] = ["marks_correct", "marks_wrong"].map(marks);
  if (correct === undefined) throw fault("correct is empty.");
  const rest =
    count("not_correct") ?? (candidates === undefined ? (wrong ?? NaN) + (unattempted ?? 0) : candidates - correct);
  if (marksWrong !== 0 && wrong === undefined && unattempted === undefined)
    throw fault("wrong answers lose marks, so wrong or unattempted is needed.");
  const missed = wrong ?? rest - (unattempted ?? 0);
  const left = unattempted ?? rest - missed;
  if (!(missed >= 0 && left >= 0 && missed + left === rest && correct + rest === (candidates ?? correct + rest)))
    throw fault("the counts do not add up: correct, wrong and unattempted must make candidates.");
  return [
    { marks: marksCorrect, count: correct },
    { marks: marksWrong, count: missed },
    { marks: 0, count: left },
  ];
}
