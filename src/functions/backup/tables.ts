/** An object's own tables, apart from derived copies and the bookkeeping of schemas, backups and the runtime. */
export function tablesOf(sql: SqlStorage): string[] {
  return allTables(sql).filter((name) => !/^(frozen|derived_|restoring$|schema_versions$)/.test(name));
}

/** The tables whose rows each belong to one learner. They are those with a column named `serial`. */
export function learnerTables(sql: SqlStorage): string[] {
  return tablesOf(sql).filter((table) => sql.exec(`SELECT * FROM ${table} LIMIT 0`).columnNames.includes("serial"));
}

export function allTables(sql: SqlStorage): string[] {
  const tables = sql.exec<{ name: string }>("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name");
  return Array.from(tables, ({ name }) => name).filter((name) => !/^(_|sqlite_)/.test(name));
}

export function count(sql: SqlStorage, table: string): number {
  return sql.exec<{ rows: number }>(`SELECT count(*) AS "rows" FROM ${table}`).one().rows;
}
