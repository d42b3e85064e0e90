import type { BackupPage, Cell } from "../../api/backups.ts";
import { Problem } from "../problem.ts";
import { allTables, count, tablesOf } from "./tables.ts";

type Entry = { name: string; id: string; source: string; last: number; size: number };

/** A log only grows, so its first rows are their own copy. It is most of a shard. */
const APPEND_ONLY = "log";
const PAGE_CHARACTERS = 2_000_000;

/** An object's tables as they stood at one moment, to be read out page by page while it goes on working. */
export class Frozen {
  constructor(private readonly sql: SqlStorage) {}

  /** Freezes the tables that are named, or else all that backup `id` has not frozen yet. Any other backup ends. */
  freeze(id: string, names = tablesOf(this.sql)): { schema: number; rows: Record<string, number> } {
    const { sql } = this;
    if (this.entries().some((entry) => entry.id !== id)) this.release();
    sql.exec(
      "CREATE TABLE IF NOT EXISTS frozen (name TEXT PRIMARY KEY, id TEXT, source TEXT, last INTEGER, size INTEGER)",
    );
    const done = this.entries().map(({ name }) => name);
    for (const name of names.filter((name) => !done.includes(name))) {
      const source = name === APPEND_ONLY ? name : `frozen_${name}`;
      if (source !== name) sql.exec(`CREATE TABLE ${source} AS SELECT * FROM ${name}`);
      sql.exec(`INSERT INTO frozen SELECT ?, ?, ?, coalesce(max(rowid), 0), count(*) FROM ${source}`, name, id, source);
    }
    return {
      schema: count(sql, "schema_versions"),
      rows: Object.fromEntries(this.entries().map(({ name, size }) => [name, size])),
    };
  }

  read(id: string, table: string, after = -Number.MAX_SAFE_INTEGER): Pick<BackupPage, "rows" | "next"> {
    const entry = this.entries().find((entry) => entry.id === id && entry.name === table);
    if (!entry) throw new Problem(409, "This backup was ended by an erasure or by a newer backup. Take it again.");
    const rows: Cell[][] = [];
    let characters = 0;
    // One row to a query: a cursor that is left unfinished would keep every table from being dropped.
    const query = `SELECT rowid, * FROM ${entry.source} WHERE rowid > ? AND rowid <= ? ORDER BY rowid LIMIT 1`;
    while (characters < PAGE_CHARACTERS) {
      const [found] = [...this.sql.exec(query, after, entry.last).raw()];
      if (!found) return { rows, next: null };
      const [rowid, ...values] = found;
      const row = values.map((value) =>
        value instanceof ArrayBuffer ? { base64: new Uint8Array(value).toBase64() } : value,
      );
      rows.push(row);
      characters += JSON.stringify(row).length;
      after = rowid as number;
    }
    return { rows, next: after };
  }

  /** Drops the copies of backup `id`, or of any backup. */
  release(id?: string): void {
    if (id !== undefined && !this.entries().some((entry) => entry.id === id)) return;
    for (const table of allTables(this.sql)) if (table.startsWith("frozen")) this.sql.exec(`DROP TABLE ${table}`);
  }

  private entries(): Entry[] {
    return allTables(this.sql).includes("frozen") ? this.sql.exec<Entry>("SELECT * FROM frozen").toArray() : [];
  }
}
