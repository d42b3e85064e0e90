/** An object's own tables, apart from the bookkeeping of schemas, backups and the runtime. */
export function tablesOf(sql: SqlStorage): string[] {
  return allTables(sql).filter((name) => !/^(frozen|restoring$|schema_versions$)/.test(name));
}

export function allTables(sql: SqlStorage): string[] {
  const tables = sql.exec<{ name: string }>("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name");
  return Array.from(tables, ({ name }) => name).filter((name) => !/^(_|sqlite_)/.test(name));
}

export function count(sql: SqlStorage, table: string): number {
  return sql.exec<{ rows: number }>(`SELECT count(*) AS "rows" FROM ${table}`).one().rows;
}
