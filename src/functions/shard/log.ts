import { EVIDENCE_WIDTH } from "../../calibration/evidence.ts";
import type { LearnerResponse } from "../../records/response.ts";
import { concatenate } from "../../maths/vectors.ts";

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

/** Null for an erased response, and for an answer that was regraded in format 1. */
export type LogEntry = LogRecord | Amendment | null;

/** A key revision that no item has, so that evidence which has it is passed over. */
export const NOT_COUNTED = -1;

export function isAmendment(entry: LogEntry): entry is Amendment {
  return entry !== null && "amends" in entry;
}

export function recordOf(entry: LogEntry): LogRecord | null {
  return isAmendment(entry) ? (entry.response ?? null) : entry;
}

/** Entries with consecutive sequence numbers. */
export interface Entries {
  evidence: Float64Array;
  /** Each entry's learner, by serial number. */
  owners: ArrayLike<number>;
  records: LogEntry[];
}

/** The evidence numbered `after + 1` to `last`. It names no learner. */
export interface Outbox {
  after: number;
  last: number;
  /** The shard's newest sequence number. */
  head: number;
  evidence: Float64Array;
}

/** One row of the log. Its records are parsed only when asked for. */
export interface LogChunk {
  last: number;
  evidence: Float64Array;
  owners: Int32Array;
  records: () => LogEntry[];
  /** False if no response in it has one of these ids, which is quicker to tell than to parse it. */
  mayHold: (ids: Set<string>) => boolean;
}

type Row = { last: number; evidence: ArrayBuffer; owners: ArrayBuffer; records: string };

/** Even at three bytes a character, a row's records stay well inside the 2 MB that a row may hold. */
const MOST_CHARACTERS = 500_000;
const READ_ENTRIES = 10_000;
const FEW_IDS = 20;

function chunkOf({ last, evidence, owners, records }: Row): LogChunk {
  return {
    last,
    evidence: new Float64Array(evidence),
    owners: new Int32Array(owners),
    records: () => JSON.parse(records) as LogEntry[],
    mayHold: (ids) => ids.size > FEW_IDS || ids.values().some((id) => records.includes(JSON.stringify(id))),
  };
}

/** A shard's responses in the order it took them, one row to a transaction. It is also the outbox: rows are never deleted. */
export class Log {
  head: number;

  constructor(private readonly sql: SqlStorage) {
    this.head = sql.exec<{ head: number }>("SELECT coalesce(max(last), 0) AS head FROM log").one().head;
  }

  append({ evidence, owners, records }: Entries, from = 0, to = records.length): void {
    if (from === to) return;
    const json = JSON.stringify(records.slice(from, to));
    if (json.length > MOST_CHARACTERS) {
      const middle = (from + to) >> 1;
      this.append({ evidence, owners, records }, from, middle);
      this.append({ evidence, owners, records }, middle, to);
      return;
    }
    this.head += to - from;
    this.sql.exec(
      "INSERT INTO log VALUES (?, ?, ?, ?)",
      this.head,
      evidence.subarray(from * EVIDENCE_WIDTH, to * EVIDENCE_WIDTH),
      new Int32Array(owners).subarray(from, to),
      json,
    );
  }

  /** The rows that follow `after`, which is 0 or the end of a row: about `entries` in all, and none beyond `until`. */
  read(after: number, entries = READ_ENTRIES, until = this.head): LogChunk[] {
    return this.rows<Row>("*", after, entries, until).map(chunkOf);
  }

  outbox(after: number, until = this.head): Outbox {
    const rows = this.rows<Pick<Row, "last" | "evidence">>("last, evidence", after, READ_ENTRIES, until);
    const evidence = concatenate(rows.map((row) => new Float64Array(row.evidence)));
    return { after, last: rows.at(-1)?.last ?? after, head: this.head, evidence };
  }

  /** Visits these entries in rising order, each with its row and its index there. */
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
    return new Map(this.each(sequence).map(([place, entry]) => [place, recordOf(entry)]));
  }

  /** Removes the records of these entries, given in rising order. Their evidence stays. */
  blank(sequence: number[]): void {
    for (let index = 0; index < sequence.length;) {
      const [chunk] = this.read(sequence[index] - 1, 1);
      const records = chunk.records();
      for (; sequence[index] <= chunk.last; index++) {
        const place = records.length - 1 - (chunk.last - sequence[index]);
        const entry = records[place];
        records[place] = isAmendment(entry) ? { ...entry, response: undefined } : null;
      }
      this.sql.exec("UPDATE log SET records = ? WHERE last = ?", JSON.stringify(records), chunk.last);
    }
  }

  private rows<Columns extends Record<string, SqlStorageValue>>(
    columns: string,
    after: number,
    entries: number,
    until: number,
  ): Columns[] {
    const query = `SELECT ${columns} FROM log WHERE last > ? AND last <= (SELECT min(last) FROM log WHERE last >= ?)`;
    return this.sql.exec<Columns>(query, after, Math.min(after + entries, until)).toArray();
  }
}
