import { LATE_ERASURES, type Cell } from "../../api/backups.ts";
import { Problem } from "../../api/problem.ts";
import { migrate, type Migration } from "../storage.ts";
import { allTables, count, tablesOf } from "./tables.ts";

/** Fills a new object from a backup, in the schema that the backup was taken in, and then migrates it. */
export class Restoring {
  private readonly sql: SqlStorage;

  constructor(
    private readonly storage: DurableObjectStorage,
    private readonly migrations: Migration[],
  ) {
    this.sql = storage.sql;
  }

  begin(schema: number): void {
    if (schema > this.migrations.length)
      throw new Problem(422, "This backup is from a newer Itemwise. Upgrade to restore it.");
    for (const table of allTables(this.sql)) this.sql.exec(`DROP TABLE ${table}`);
    migrate(this.storage, this.migrations.slice(0, schema));
    this.sql.exec("CREATE TABLE restoring (unused)");
  }

  /** Every table has a primary key, so loading a page again changes nothing. */
  load(table: string, rows: Cell[][]): void {
    if (!this.underWay()) throw noRestore();
    if (!tablesOf(this.sql).includes(table)) throw damaged(`there is no table ${JSON.stringify(table)}`);
    try {
      for (const row of rows) {
        const values = row.map((cell) =>
          cell !== null && typeof cell === "object" ? Uint8Array.fromBase64(cell.base64) : cell,
        );
        this.sql.exec(`INSERT OR REPLACE INTO ${table} VALUES (${row.map(() => "?").join()})`, ...values);
      }
    } catch (error) {
      if (!/SQLITE_(ERROR|CONSTRAINT|MISMATCH|TOOBIG)/.test(String(error))) throw error;
      throw damaged(`a row does not fit the table ${table}`);
    }
  }

  /** Finishing again changes nothing. */
  finish(rows: Record<string, number>): void {
    if (!this.underWay()) return;
    for (const table of tablesOf(this.sql).filter((table) => table !== LATE_ERASURES)) {
      const loaded = count(this.sql, table);
      if (!(loaded <= rows[table] && loaded >= rows[table] - this.erasedFrom(table)))
        throw damaged(`the table ${table} has ${loaded} of its ${rows[table]} rows`);
    }
    this.sql.exec("DROP TABLE restoring");
    migrate(this.storage, this.migrations);
  }

  /** How many of a table's rows were erased while the backup was taken. It holds any of them that it had read by then. */
  private erasedFrom(table: string): number {
    if (!tablesOf(this.sql).includes(LATE_ERASURES)) return 0;
    const query = `SELECT total(removed ->> ?) AS erased FROM ${LATE_ERASURES}`;
    return this.sql.exec<{ erased: number }>(query, table).one().erased;
  }

  private underWay(): boolean {
    return allTables(this.sql).includes("restoring");
  }
}

export function noRestore(): Problem {
  return new Problem(404, "No such restore is under way. Begin again.");
}

export function damaged(cause: string): Problem {
  return new Problem(422, `The backup is damaged or cut short: ${cause}.`);
}
