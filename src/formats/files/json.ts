import type { Reading } from "./reading.ts";
import { tooLarge, WHOLE_FILE_BYTES } from "./source.ts";

export type JsonObject = Record<string, unknown>;

export interface RecordBatch {
  records: JsonObject[];
  lines: number[];
}

/** Where the API, a record store and a Caliper envelope keep their lists. */
const LISTS = ["items", "responses", "learners", "statements", "data", "questions", "events", "records", "results"];

/** Empty lines, comments and code fences. No line of JSON begins so. */
const NO_CONTENT = /^\s*(?:$|\/\/|#|```)/;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function recordsOf(value: unknown): unknown[] {
  // Moodle wraps its list in another.
  if (Array.isArray(value)) return value.flat();
  if (!isObject(value) || "stem" in value || "learner" in value) return [value];
  const list = LISTS.map((key) => value[key]).find(Array.isArray);
  return list?.every(isObject) && (list.length > 0 || !("id" in value)) ? list : [value];
}

/** py-irt keeps all of a learner's outcomes in one record, by item. Each becomes a record of its own. */
function unnested(record: JsonObject): JsonObject[] {
  if (!isObject(record.responses) || "stem" in record || "item" in record) return [record];
  const { responses, ...learner } = record;
  return Object.entries(responses).map(([item, score]) => ({ ...learner, item, score }));
}

function parse(text: string, line: number | undefined, reading: Reading): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const { message } = error as Error;
    // V8 gives either the position, or the ten characters on each side of it.
    const around = /\.\.\."(.*)"(?:\.\.\.)? is not/s.exec(message)?.[1];
    const position = around ? text.indexOf(around) + 10 : Number(/at position (\d+)/.exec(message)?.[1]);
    if (position >= 0) line ??= text.slice(0, position).split("\n").length;
    throw reading.fault(`this is not valid JSON: ${message}`, line);
  }
}

function isComplete(line: string): boolean {
  try {
    return /[}\]]$/.test(line.trimEnd()) && JSON.parse(line) !== undefined;
  } catch {
    return false;
  }
}

async function* linesOf(text: AsyncIterable<string>, reading: Reading): AsyncIterable<string[]> {
  let pending = "";
  let afterReturn = false;
  for await (const piece of text) {
    const lines = (afterReturn && piece.startsWith("\n") ? piece.slice(1) : piece).split(/\r\n?|\n/);
    afterReturn = piece.endsWith("\r");
    lines[0] = pending + lines[0];
    pending = lines.pop()!;
    if (pending.length > WHOLE_FILE_BYTES) throw tooLarge(reading);
    yield lines;
  }
  yield [pending];
}

/** The objects in JSON Lines, which stream, or in one JSON document. A list, bare or wrapped, gives its members. */
export async function* jsonRecords(text: AsyncIterable<string>, reading: Reading): AsyncIterable<RecordBatch> {
  const document: string[] = [];
  let documentLength = 0;
  let streaming: boolean | undefined;
  let line = 0;
  let count = 0;

  function add(value: unknown, batch: RecordBatch): void {
    const records = recordsOf(value);
    if (count === 0 && (records[0] !== value || !streaming)) reading.unit = "record";
    reading.summary.format ||= reading.unit === "line" ? "JSON Lines" : "JSON";
    for (const record of records) {
      count++;
      const position = reading.unit === "line" ? line : count;
      if (!isObject(record)) throw reading.fault("a record must be a JSON object, in { }.", position);
      // Learning Locker keeps each statement inside a record of its own.
      for (const one of isObject(record.statement) ? [record.statement] : unnested(record)) {
        batch.records.push(one);
        batch.lines.push(position);
      }
    }
  }

  for await (const lines of linesOf(text, reading)) {
    const batch: RecordBatch = { records: [], lines: [] };
    for (const content of lines) {
      line++;
      const blank = NO_CONTENT.test(content);
      if (!blank) streaming ??= isComplete(content);
      if (!streaming) {
        document.push(blank ? "" : content);
        documentLength += content.length + 1;
      } else if (!blank) add(parse(content, line, reading), batch);
    }
    if (documentLength > WHOLE_FILE_BYTES) throw tooLarge(reading);
    if (batch.records.length > 0) yield batch;
  }
  if (streaming) return;
  const batch: RecordBatch = { records: [], lines: [] };
  add(parse(document.join("\n"), undefined, reading), batch);
  yield batch;
}
