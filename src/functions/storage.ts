import { Problem } from "../api/problem.ts";

export const FACTS_TABLE = "CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL) WITHOUT ROWID;";

/** An object's few named JSON values. */
export class Facts<Shape> {
  constructor(private readonly sql: SqlStorage) {}

  get<Name extends keyof Shape & string>(name: Name): Shape[Name] | undefined {
    const [row] = this.sql.exec<{ json: string }>("SELECT json FROM facts WHERE name = ?", name);
    return row && (JSON.parse(row.json) as Shape[Name]);
  }

  set<Name extends keyof Shape & string>(name: Name, value: Shape[Name]): void {
    this.sql.exec("INSERT OR REPLACE INTO facts VALUES (?, ?)", name, JSON.stringify(value));
  }
}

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

/** Empties an object that uses its alarm. An alarm that was set still fires once, and must then find nothing to do. */
export async function wipe({ storage }: DurableObjectState, migrations: Migration[]): Promise<void> {
  const alarm = await storage.getAlarm();
  await storage.deleteAll();
  migrate(storage, migrations);
  // Local workerd logs a warning if an alarm vanishes with the data.
  if (alarm !== null) await storage.setAlarm(alarm);
}

/** Sets an object's alarm for `at`, unless it is already set for sooner. */
export async function armAlarm(storage: DurableObjectStorage, at: number): Promise<void> {
  if (at < ((await storage.getAlarm()) ?? Infinity)) await storage.setAlarm(at);
}
