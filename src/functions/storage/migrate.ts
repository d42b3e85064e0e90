import { Problem } from "../problem.ts";

/** One step of an object's schema. Steps are only ever appended: a released one never changes. */
export type Migration = string | ((sql: SqlStorage) => void);

/** Brings an object's storage to the newest schema version, which is the number of its migrations. */
export function migrate(storage: DurableObjectStorage, migrations: Migration[]): void {
  const { sql } = storage;
  // A restore fills the tables in the schema of its backup, and migrates them when it ends.
  if (sql.exec("SELECT 1 FROM sqlite_master WHERE name = 'restoring'").toArray().length > 0) return;
  storage.transactionSync(() => {
    sql.exec("CREATE TABLE IF NOT EXISTS schema_versions (version INTEGER PRIMARY KEY)");
    const { version } = sql.exec<{ version: number }>("SELECT count(*) AS version FROM schema_versions").one();
    if (version > migrations.length)
      throw new Problem(503, `This data has schema version ${version}, from a newer Itemwise. Upgrade to open it.`);
    for (const [index, migration] of migrations.entries()) {
      if (index < version) continue;
      if (typeof migration === "string") sql.exec(migration);
      else migration(sql);
      sql.exec("INSERT INTO schema_versions VALUES (?)", index + 1);
    }
  });
}
