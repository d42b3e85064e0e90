import { share, truth } from "../../formats/cells/credit.ts";
import { instant } from "../../formats/cells/date.ts";
import { writtenDuration } from "../../formats/cells/duration.ts";
import { isMissing } from "../../formats/cells/missing.ts";
import { smallNumber } from "../../formats/cells/number.ts";
import { NO_RESULT, parsed, type EventReader } from "../../formats/events/convert.ts";
import { RecordFault } from "../../formats/files/reading.ts";
import { InputError } from "../../records/input-error.ts";
import { outcomeFault } from "../../records/outcome.ts";
import { responseSchema, type LearnerResponse } from "../../records/response.ts";

type Field = Exclude<keyof LearnerResponse, "graded_by_key" | "void" | "metadata">;

/** A value that cannot be read is passed on as it is, for the response's schema to name. */
const number = (value: unknown): unknown => orGiven(smallNumber(value), value);
const yesOrNo = (value: unknown): unknown => truth(typeof value === "number" ? String(value) : value) ?? bit(value);
const bit = (value: unknown): unknown => [false, true][smallNumber(value)] ?? value;

function orGiven(read: number, value: unknown): unknown {
  return Number.isNaN(read) ? value : read;
}

function text(value: unknown, field: Field): unknown {
  if (typeof value !== "number") return value;
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER)
    throw new RecordFault(`${field}: the number is too long to be read exactly. Send it as a string.`);
  return String(value);
}

function moment(value: unknown): unknown {
  try {
    return instant(value) ?? value;
  } catch {
    return value;
  }
}

/** Events use these names for other things too, such as the text of hints. */
function count(value: unknown): number | undefined {
  const read = smallNumber(value);
  return Number.isInteger(read) && read >= 0 ? read : undefined;
}

/** An unreadable time never costs the outcome. */
function milliseconds(value: unknown): unknown {
  const plain = smallNumber(value);
  if (!Number.isNaN(plain)) return plain;
  return typeof value === "string" ? writtenDuration(value, ".") : undefined;
}

const READERS: Record<Field, (value: unknown, field: Field) => unknown> = {
  id: text,
  learner: text,
  item: text,
  score: (value) => orGiven(share(value), number(value)),
  correct: yesOrNo,
  marks: number,
  max_marks: number,
  min_marks: number,
  answer: text,
  omitted: yesOrNo,
  time_ms: milliseconds,
  at: moment,
  topic: text,
  session: text,
  cohort: text,
  hints: count,
  attempt: count,
  variant: (value) => (typeof value === "object" ? undefined : String(value as string)),
};
const OUTCOMES = ["score", "correct", "marks", "answer", "omitted"] as const;

function valueAt(event: unknown, path: string[]): unknown {
  let value = event;
  for (const key of path)
    value = typeof value === "object" && value && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
  return value;
}

/** Reads responses from any JSON. `map` gives a field's dotted path; a field that it leaves out is looked for by its own name. */
export function mappedReader(map: Record<string, string>): EventReader {
  const fields = Object.keys(READERS) as Field[];
  const stray = Object.keys(map).find((field) => !Object.hasOwn(READERS, field));
  if (stray) throw new InputError(`--map names ${stray}, but a response has only ${fields.join(", ")}.`);
  const paths = fields.map((field) => ({
    field,
    whole: [map[field] ?? field],
    path: (map[field] ?? field).split("."),
  }));
  return (event) => {
    const response: Partial<Record<Field, unknown>> = {};
    let blankOutcome = false;
    for (const { field, whole, path } of paths) {
      const value = valueAt(event, whole) ?? valueAt(event, path);
      const read = READERS[field];
      if (read === text ? value !== undefined && value !== null && value !== "" : !isMissing(value))
        response[field] = read(value, field);
      else if (value !== undefined) blankOutcome ||= OUTCOMES.some((outcome) => outcome === field);
    }
    if (blankOutcome && OUTCOMES.every((field) => response[field] === undefined)) return NO_RESULT;
    const valid = parsed(responseSchema, response);
    const fault = outcomeFault(valid);
    if (fault) throw new RecordFault(fault);
    return { response: valid };
  };
}
