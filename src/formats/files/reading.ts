import { InputError } from "../../records/input-error.ts";
import type { ReadOptions } from "./options.ts";
import { canonicalJson } from "./canonical-json.ts";
import { countSkipped, oneLine, type ReadSummary } from "./summary.ts";

/** A fault in one record. `Reading.locate` adds the file and the line. */
export class RecordFault extends Error {}

/** A value from the file, fit to stand in a message. */
export function quoted(value: unknown): string {
  const text = canonicalJson(value);
  return text.length > 60 ? `${text.slice(0, 59)}…` : text;
}

/** One pass over one file: the user's options, and the account of it so far. */
export class Reading {
  /** What positions count: lines, or the records of a document that is parsed whole. */
  unit: "line" | "record" = "line";

  constructor(
    readonly options: ReadOptions,
    readonly summary: ReadSummary,
  ) {}

  fault(text: string, position?: number): InputError {
    const { file } = this.summary;
    const cause = oneLine(text);
    if (position === undefined || this.unit === "line") return new InputError(cause, { file, line: position });
    return new InputError(cause, { file: `${file}, record ${position}` });
  }

  /** The error to throw for one caught while reading the record at `position`. */
  locate(error: unknown, position: number | undefined): unknown {
    return error instanceof RecordFault ? this.fault(error.message, position) : error;
  }

  skip(reason: string, position: number): void {
    countSkipped(this.summary.skipped, reason, () => `${this.unit} ${position}`);
  }

  note(text: string): void {
    if (!this.summary.notes.includes(text)) this.summary.notes.push(text);
  }
}
