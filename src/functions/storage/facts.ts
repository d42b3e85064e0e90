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
