import { EVIDENCE_WIDTH } from "../../calibration/evidence.ts";
import { ERASED, isAmendment, Log, type Entries, type LogChunk, type LogEntry } from "../../engine/log.ts";
import { concatenate } from "../../maths/vectors.ts";

/** The evidence numbered `after + 1` to `last`. It names no learner. */
export interface Outbox {
  after: number;
  last: number;
  /** The shard's newest sequence number. */
  head: number;
  evidence: Float64Array;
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
export class SqlLog extends Log {
  constructor(private readonly sql: SqlStorage) {
    super();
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

  read(after: number, entries = READ_ENTRIES, until = this.head): LogChunk[] {
    return this.rows<Row>("*", after, entries, until).map(chunkOf);
  }

  outbox(after: number, until = this.head): Outbox {
    const rows = this.rows<Pick<Row, "last" | "evidence">>("last, evidence", after, READ_ENTRIES, until);
    const evidence = concatenate(rows.map((row) => new Float64Array(row.evidence)));
    return { after, last: rows.at(-1)?.last ?? after, head: this.head, evidence };
  }

  /** Removes the records of these entries, given in rising order. Their evidence stays. */
  blank(sequence: number[]): void {
    for (let index = 0; index < sequence.length;) {
      const [chunk] = this.read(sequence[index] - 1, 1);
      const records = chunk.records();
      for (; sequence[index] <= chunk.last; index++) {
        const place = records.length - 1 - (chunk.last - sequence[index]);
        const entry = records[place];
        records[place] = isAmendment(entry) ? { ...entry, response: undefined } : ERASED;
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
