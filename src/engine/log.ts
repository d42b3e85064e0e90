import { aidOf } from "../calibration/learner.ts";
import { AMENDS_UNNAMED, SAME_AID } from "../calibration/refit/transcript.ts";
import type { LearnerResponse } from "../records/response.ts";

/** A response as it is kept: without its learner, and with what regrading needs. */
export type LogRecord = Omit<LearnerResponse, "learner"> & {
  /** The slots of the options that `answer` named. */
  chosen?: number[];
  /** Set if it is the answer that `session` is scored on. */
  scored?: true;
};

/** An entry that is no response, but says how an earlier one counts from now on. Its evidence has the outcome. */
export interface Amendment {
  /** Where the response was first logged. */
  amends: number;
  /** The key revision under which the outcome counts. The evidence has it too only if the fold is to take it. */
  keyRevision: number;
  /** Set if it is a new version of the response, until its learner is erased. */
  response?: LogRecord;
}

/** What erasure leaves in the place of a response's record. */
export const ERASED = 0;

/** Format 1 wrote null, both for an erased response and for an answer that it had regraded. */
export type LogEntry = LogRecord | Amendment | typeof ERASED | null;

/** A key revision that no item has, so that evidence which has it is passed over. */
export const NOT_COUNTED = -1;

export function isAmendment(entry: LogEntry): entry is Amendment {
  return !!entry && "amends" in entry;
}

export function recordOf(entry: LogEntry): LogRecord | null {
  return isAmendment(entry) ? (entry.response ?? null) : entry || null;
}

/** What the refit reads of an entry besides its evidence. An amendment's `keyRevision` overrides its evidence's. */
export function circumstancesOf(entry: LogEntry): {
  at: number;
  aid: number;
  amends: number;
  cohort?: string;
  keyRevision?: number;
} {
  const [record, amendment] = [recordOf(entry), isAmendment(entry) ? entry : undefined];
  return {
    at: record?.at === undefined ? 0 : Math.max(0, Date.parse(record.at)),
    aid: record ? aidOf(record) : amendment ? SAME_AID : 0,
    amends: amendment?.amends ?? (entry === null ? AMENDS_UNNAMED : 0),
    cohort: record?.cohort,
    keyRevision: amendment?.keyRevision,
  };
}

/** Entries with consecutive sequence numbers. */
export interface Entries {
  evidence: Float64Array;
  /** Each entry's learner, by serial number. */
  owners: ArrayLike<number>;
  records: LogEntry[];
}

/** A stretch of the log. Its records are parsed only when asked for. */
export interface LogChunk {
  last: number;
  evidence: Float64Array;
  owners: Int32Array;
  records: () => LogEntry[];
  /** False if no response in it has one of these ids, which is quicker to tell than to parse it. */
  mayHold: (ids: Set<string>) => boolean;
}

/** A host's responses in the order it took them. Entries are numbered from 1, and never deleted. */
export abstract class Log {
  /** The newest entry's number. */
  head = 0;

  abstract append(entries: Entries): void;
  /** The chunks that follow `after`, which is 0 or the end of one: about `entries` in all, and none beyond `until`. */
  abstract read(after: number, entries?: number, until?: number): LogChunk[];

  /** Visits these entries in rising order, each with its chunk and its index there. */
  *each(sequence: number[]): Generator<[place: number, entry: LogEntry, chunk: LogChunk, index: number]> {
    let [chunk, records]: [LogChunk | undefined, LogEntry[]] = [undefined, []];
    for (const place of sequence.toSorted((one, other) => one - other)) {
      if (!chunk || place > chunk.last) {
        [chunk] = this.read(place - 1, 1);
        records = chunk.records();
      }
      const index = records.length - 1 - (chunk.last - place);
      yield [place, records[index], chunk, index];
    }
  }

  recordsAt(sequence: number[]): Map<number, LogRecord | null> {
    return new Map(Array.from(this.each(sequence), ([place, entry]) => [place, recordOf(entry)]));
  }
}
