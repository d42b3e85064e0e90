import { LATE_ERASURES, type BackupPage, type Cell } from "../../api/backups.ts";
import { Problem } from "../../api/problem.ts";
import type { Erasure } from "../shard/erasures.ts";
import { allTables, count, learnerTables, tablesOf } from "./tables.ts";

/** Where one backup's copy of one table is, and how many rows it had. */
type Copy = { id: string; name: string; source: string; last: number; size: number; at: number };

const REGISTER = "frozen_copies";
/** The log is most of a shard. It is only appended to, so a snapshot notes its length and need not copy it. */
const APPEND_ONLY = "log";
const PAGE_CHARACTERS = 2_000_000;
/** Copies take room, and a backup that was killed never drops its own. */
const [MOST_BACKUPS, LONGEST_MS] = [4, 86_400_000];
/** Keeps a late erasure's row well inside the 2 MB that a row may hold. */
const NUMBERS_A_ROW = 20_000;

/** An object's tables as they stood at one moment, to be read out page by page while it goes on working. */
export class Snapshot {
  constructor(private readonly sql: SqlStorage) {}

  /** Freezes the tables that are named, or else all that backup `id` has not frozen yet. */
  freeze(id: string, names = tablesOf(this.sql)): { schema: number; rows: Record<string, number> } {
    const { sql } = this;
    const others = this.copies().filter((copy) => copy.id !== id && Date.now() - copy.at < LONGEST_MS);
    this.keepOnly([...new Set(others.map((copy) => copy.id)), id].slice(-MOST_BACKUPS));
    sql.exec(`CREATE TABLE IF NOT EXISTS ${REGISTER} (id, name, source, last, size, at)`);
    const [done, ofLearners] = [this.copies(id).map(({ name }) => name), learnerTables(sql)];
    // A backup lists its tables in the order that they should be read.
    const inOrder = names.toSorted((a, b) => Number(a === LATE_ERASURES) - Number(b === LATE_ERASURES));
    for (const name of inOrder.filter((name) => !done.includes(name))) {
      const source = name === APPEND_ONLY ? name : `frozen_${id.replaceAll("-", "")}_${name}`;
      if (source !== name) sql.exec(`CREATE TABLE ${source} AS SELECT * FROM ${name}`);
      if (ofLearners.includes(name)) sql.exec(`CREATE INDEX ${source}_serial ON ${source} (serial)`);
      const figures = `SELECT ?, ?, ?, coalesce(max(rowid), 0), count(*), ? FROM ${source}`;
      sql.exec(`INSERT INTO ${REGISTER} ${figures}`, id, name, source, Date.now());
    }
    return {
      schema: count(sql, "schema_versions"),
      rows: Object.fromEntries(this.copies(id).map(({ name, size }) => [name, size])),
    };
  }

  read(id: string, table: string, after = -Number.MAX_SAFE_INTEGER): Pick<BackupPage, "rows" | "next"> {
    const copy = this.copies(id).find(({ name }) => name === table);
    if (!copy)
      throw new Problem(
        409,
        `This backup has ended: one lasts a day, and a bank keeps ${MOST_BACKUPS}. Take it again.`,
      );
    const last = table === APPEND_ONLY ? copy.last : Number.MAX_SAFE_INTEGER;
    const rows: Cell[][] = [];
    let characters = 0;
    // One row to a query: a cursor that is left unfinished would keep every table from being dropped.
    const query = `SELECT rowid, * FROM ${copy.source} WHERE rowid > ? AND rowid <= ? ORDER BY rowid LIMIT 1`;
    while (characters < PAGE_CHARACTERS) {
      const [found] = [...this.sql.exec(query, after, last).raw()];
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

  /** Drops the copies of a backup. */
  release(id: string): void {
    this.keepOnly(this.copies().flatMap((copy) => (copy.id === id ? [] : copy.id)));
  }

  /**
   * Takes a learner out of every backup that is under way. As their pages may have been read already, each backup also
   * gets the erasure itself, which is applied when it is restored.
   */
  erase(erasure: Erasure): void {
    const { sql } = this;
    const ids = [...new Set(this.copies().map(({ id }) => id))];
    this.keepOnly(ids);
    for (const id of ids) {
      const sources = new Map(this.copies(id).map(({ name, source }) => [name, source]));
      const removed: Record<string, number> = {};
      for (const table of learnerTables(sql).filter((table) => sources.has(table))) {
        const query = `DELETE FROM ${sources.get(table)} WHERE serial = ? RETURNING 1`;
        removed[table] = sql.exec(query, erasure.serial ?? null).toArray().length;
      }
      const late = sources.get(LATE_ERASURES);
      for (const [index, part] of inParts(erasure).entries()) {
        const values = [JSON.stringify(part), JSON.stringify(index === 0 ? removed : {})];
        sql.exec(`INSERT INTO ${late} SELECT coalesce(max(rowid), 0) + 1, ?, ? FROM ${late}`, ...values);
      }
    }
  }

  private keepOnly(ids: string[]): void {
    const { sql } = this;
    const kept = this.copies().flatMap(({ id, source }) => (ids.includes(id) ? [source, REGISTER] : []));
    if (kept.length > 0)
      sql.exec(`DELETE FROM ${REGISTER} WHERE id NOT IN (SELECT value FROM json_each(?))`, JSON.stringify(ids));
    for (const table of allTables(sql))
      if (table.startsWith("frozen") && !kept.includes(table)) sql.exec(`DROP TABLE ${table}`);
  }

  /** Those of one backup, or of all, oldest first. */
  private copies(id?: string): Copy[] {
    if (!allTables(this.sql).includes(REGISTER)) return [];
    const copies = this.sql.exec<Copy>(`SELECT * FROM ${REGISTER} ORDER BY rowid`).toArray();
    return copies.filter((copy) => id === undefined || copy.id === id);
  }
}

function inParts({ sequence, hashes, ...rest }: Erasure): Erasure[] {
  const length = Math.ceil(Math.max(1, sequence.length, hashes.length) / NUMBERS_A_ROW);
  return Array.from({ length }, (_, part) => {
    const range = [part * NUMBERS_A_ROW, (part + 1) * NUMBERS_A_ROW];
    return { ...rest, sequence: sequence.slice(...range), hashes: hashes.slice(...range) };
  });
}
