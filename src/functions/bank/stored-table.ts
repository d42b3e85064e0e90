import manifest from "../../../package.json" with { type: "json" };
import { ROW_WIDTH } from "../../calibration/item-table.ts";
import type { Delta } from "./publisher.ts";

type Head = Pick<Delta, "values" | "blankRow" | "size"> & { writer: string };

const PAGE_ITEMS = 1000;
const PAGE_LENGTH = PAGE_ITEMS * ROW_WIDTH;
/** A smaller bank wakes about as fast as this could be read. */
const LEAST_ITEMS = 5000;
/** It is derived, so what another version wrote is ignored, and needs no migration. */
const WRITER = `${manifest.version} ${ROW_WIDTH}`;

/** A large bank's item table as it lately stood. A shard can start from it while the bank itself is asleep. */
export class StoredTable {
  constructor(private readonly storage: DurableObjectStorage) {}

  /** Writes the pages in which an item has `moved` since the last call. */
  save(head: Omit<Head, "writer">, rows: Float32Array, moved: (item: number) => boolean): void {
    const { size } = head;
    if (size < LEAST_ITEMS) return;
    const whole = this.storage.kv.get<Head>("table")?.writer !== WRITER;
    for (let item = 0; item < size; item++) {
      if (!whole && !moved(item)) continue;
      const page = Math.floor(item / PAGE_ITEMS);
      const part = rows.subarray(page * PAGE_LENGTH, Math.min((page + 1) * PAGE_LENGTH, size * ROW_WIDTH));
      this.storage.sql.exec("INSERT OR REPLACE INTO derived_rows VALUES (?, ?)", page, part);
      item = (page + 1) * PAGE_ITEMS - 1;
    }
    this.storage.kv.put("table", { ...head, writer: WRITER });
  }

  /** The rows from item `from` to before `to`, which are ends of pages. Undefined unless it holds `size` items. */
  read(size: number, from: number, to: number): Pick<Delta, "values" | "blankRow" | "rows"> | undefined {
    const head = this.storage.kv.get<Head>("table");
    if (head?.writer !== WRITER || head.size !== size || from % PAGE_ITEMS !== 0) return undefined;
    const rows = new Float32Array((to - from) * ROW_WIDTH);
    const query = "SELECT page, rows FROM derived_rows WHERE page >= ? AND page < ?";
    const pages = this.storage.sql.exec(query, from / PAGE_ITEMS, to / PAGE_ITEMS).raw<[number, ArrayBuffer]>();
    for (const [page, bytes] of pages) rows.set(new Float32Array(bytes), page * PAGE_LENGTH - from * ROW_WIDTH);
    return { values: head.values, blankRow: head.blankRow, rows };
  }
}
