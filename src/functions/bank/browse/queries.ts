/** What searches and overviews read straight from the bank's tables, a stretch at a time. */
export class Queries {
  constructor(private readonly sql: SqlStorage) {}

  /** Rises with every write to the bank. */
  get writes(): number {
    return this.sql.exec<{ writes: number }>("SELECT total_changes() AS writes").one().writes;
  }

  contents(first: number, count: number): Iterable<[id: string, json: string]> {
    const query = "SELECT id, content FROM items WHERE item >= ? ORDER BY item LIMIT ?";
    return this.sql.exec(query, first, count).raw<[string, string]>();
  }

  ids(first: number, count: number): string[] {
    return this.column("SELECT id AS value FROM items WHERE item >= ? ORDER BY item LIMIT ?", first, count);
  }

  /** The items in this range whose scoring found a picture, or solvers who doubt the key. */
  contentFlagged(from: number, to: number): number[] {
    const found = `instr(json, '"picture":true') OR instr(json, '"consensus":')`;
    return this.column(`SELECT item AS value FROM jobs WHERE item >= ? AND item < ? AND (${found})`, from, to);
  }

  /** One JSON array crosses into JavaScript several times faster than as many rows. */
  private column<Value>(query: string, ...values: SqlStorageValue[]): Value[] {
    const { json } = this.sql
      .exec<{ json: string }>(`SELECT json_group_array(value) AS json FROM (${query})`, ...values)
      .one();
    return JSON.parse(json) as Value[];
  }
}
