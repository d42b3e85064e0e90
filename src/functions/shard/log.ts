import { EVIDENCE_WIDTH } from "../../calibration/evidence.ts";
import type { LearnerResponse } from "../../records/response.ts";
import { concatenate } from "../../maths/concatenate.ts";

/** A response as it is kept: without its learner, and with what regrading needs. */
export type LogRecord = Omit<LearnerResponse, "learner"> & {
  /** The slots of the options that `answer` named. */
  chosen?: number[];
  /** Set if it is the answer that `session` is scored on. */
  scored?: true;
};

/** Entries with consecutive sequence numbers. */
export interface Entries {
  evidence: Float64Array;
  /** Each entry's learner, by serial number. */
  owners: ArrayLike<number>;
  /** Null for an erased response, and for evidence that regrades an earlier entry. */
  records: (LogRecord | null)[];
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
  records: () => (LogRecord | null)[];
}

type Row = { last: number; evidence: ArrayBuffer; owners: ArrayBuffer; records: string };

/** Even at three bytes a character, a row's records stay well inside the 2 MB that a row may hold. */
const MOST_CHARACTERS = 500_000;
const READ_ENTRIES = 10_000;

function chunkOf({ last, evidence, owners, records }: Row): LogChunk {
  return {
    last,
    evidence: new Float64Array(evidence),
    owners: new Int32Array(owners),
    records: () => JSON.parse(records) as (LogRecord | null)[],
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

  /** The records of these entries. An erased one is left out. */
  recordsAt(sequence: number[]): Map<number, LogRecord> {
    const found = new Map<number, LogRecord>();
    let [last, records]: [number, (LogRecord | null)[]] = [0, []];
    for (const entry of sequence.toSorted((one, other) => one - other)) {
      if (entry > last) {
        const [chunk] = this.read(entry - 1, 1);
        [last, records] = [chunk.last, chunk.records()];
      }
      const record = records[records.length - 1 - (last - entry)];
      if (record) found.set(entry, record);
    }
    return found;
  }

  /** Removes the records of these entries, given in rising order. Their evidence stays. */
  blank(sequence: number[]): void {
    for (let index = 0; index < sequence.length;) {
      const [chunk] = this.read(sequence[index] - 1, 1);
      const records = chunk.records();
      for (; sequence[index] <= chunk.last; index++)
        records[records.length - 1 - (chunk.last - sequence[index])] = null;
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
