import { InputError } from "../../records/input-error.ts";
import type { ReadOptions } from "./options.ts";
import { canonicalJson } from "./plain-values.ts";
import { countSkipped, oneLine, type ReadSummary } from "./summary.ts";

/** A fault in one record. `Reading.locate` adds the file and the line. */
export class RecordFault extends Error {}

const FAULTS_SHOWN = 10;

/** The rows of a file that cannot be read, all at once. */
export class RowFaults extends InputError {
  constructor(
    readonly rows: { line: number; detail: string }[],
    messages: string[],
    /** False if there were so many that the rest of the file was not read. */
    readonly complete: boolean,
  ) {
    const more = rows.length - FAULTS_SHOWN;
    const rest = more > 0 ? [`And ${complete ? "" : "at least "}${more} more.`] : [];
    super([...messages.slice(0, FAULTS_SHOWN), ...rest].join("\n"));
  }
}

/** A value from the file, fit to stand in a message. */
export function quoted(value: unknown): string {
  const text = canonicalJson(value);
  return text.length > 60 ? `${text.slice(0, 59)}…` : text;
}

/** One pass over one file: the user's options, and the account of it so far. */
export class Reading {
  /** What positions count: lines, the records of a document that is parsed whole, or the columns of a turned sheet. */
  unit: "line" | "record" | "column" = "line";

  constructor(
    public options: ReadOptions,
    readonly summary: ReadSummary,
  ) {}

  fault(text: string, position?: number): InputError {
    const { file } = this.summary;
    const cause = oneLine(text);
    if (position === undefined || this.unit === "line") return new InputError(cause, { file, line: position });
    return new InputError(cause, { file: `${file}, ${this.unit} ${position}` });
  }

  /** The error to throw for one caught while reading the record at `position`. */
  locate(error: unknown, position: number | undefined): unknown {
    return error instanceof RecordFault ? this.fault(error.message, position) : error;
  }

  skip(reason: string, position: number, count = 1): void {
    countSkipped(this.summary.skipped, reason, () => `${this.unit} ${position}`, count);
  }

  note(text: string): void {
    if (!this.summary.notes.includes(text)) this.summary.notes.push(text);
  }
}
