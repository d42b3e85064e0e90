import type { ImportView } from "../../api/imports.ts";
import type { ItemPatch } from "../../api/items.ts";
import { canonicalJson } from "../../formats/files/plain-values.ts";
import { hash53 } from "../../records/hash.ts";
import type { Item } from "../../records/item.ts";
import { Problem } from "../../api/problem.ts";
import type { ItemStore } from "./item-store.ts";

/** An item as it stood, with its traces. It has no content if the bank lacked it. */
interface Snapshot {
  content?: Item;
  submitted?: boolean;
}

/** What undoing an import would do to one item. */
export interface Reversal {
  item: number;
  /** Set if the import brought the item. */
  created: boolean;
  /** Set if only responses had named it before. */
  unsubmitted: boolean;
  /** Set if someone has changed its content since. */
  edited: boolean;
  /** The fields as they were. Those that someone has changed again since are left out. */
  patch: ItemPatch & { id: string };
}

/** Fields that say how an item stands, and are no part of what it asks. */
const STANDING = ["retired", "dismissed"];

type Row = { item: number; before: string; after: string };

/** A bank's imports, and its items as they were before and after each. */
export class Imports {
  constructor(
    private readonly sql: SqlStorage,
    private readonly items: ItemStore,
  ) {}

  /** Newest first. */
  list(before: number, limit: number): { imports: ImportView[]; cursor: string | null } {
    const query = "SELECT number, json FROM imports WHERE number < ? ORDER BY number DESC LIMIT ?";
    const rows = this.sql.exec<{ number: number; json: string }>(query, before, limit + 1).toArray();
    const imports = rows.slice(0, limit).map(({ json }) => JSON.parse(json) as ImportView);
    return { imports, cursor: rows.length > limit ? String(rows[limit - 1].number) : null };
  }

  /** Lists an import, or changes what is said of it. */
  note(id: string, fields: Partial<ImportView> = {}): ImportView {
    const fresh = { id, started_at: new Date().toISOString(), undone_at: null };
    const view = { ...(this.find(id) ?? fresh), ...fields };
    const query = "INSERT INTO imports (id, json) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET json = excluded.json";
    this.sql.exec(query, id, JSON.stringify(view));
    return view;
  }

  /** As `note`, but an import that ended and changed nothing is not kept, so that it is never the latest. */
  finish(id: string, fields: Partial<ImportView>): ImportView {
    const view = this.note(id, fields);
    const touched = this.sql.exec("SELECT 1 FROM imported_items WHERE import = ? LIMIT 1", id).toArray().length > 0;
    if (view.changed === 0 && !touched) this.sql.exec("DELETE FROM imports WHERE id = ?", id);
    return view;
  }

  get(id: string): ImportView {
    const view = this.find(id);
    if (!view) throw new Problem(404, `There is no import ${JSON.stringify(id)} in this bank.`);
    return view;
  }

  /** Does some work on these items, and keeps what it changed as part of an import, if there is one. */
  during<Changes extends { item: number; content: Item }[]>(
    id: string | undefined,
    ids: string[],
    work: () => Changes,
  ): Changes {
    if (id === undefined) return work();
    const before = new Map(ids.map((itemId) => [itemId, this.snapshot(itemId)]));
    const changes = work();
    const query = `INSERT INTO imported_items VALUES (?, ?, ?, ?)
      ON CONFLICT (import, item) DO UPDATE SET after = excluded.after`;
    for (const { item, content } of changes) {
      const [old, now] = [before.get(content.id)!, this.snapshot(content.id)];
      this.sql.exec(query, id, item, JSON.stringify(old), JSON.stringify(fingerprints(now.content!)));
    }
    return changes;
  }

  /** The numbers of the items that an import brought. */
  brought(id: string): number[] {
    const query = "SELECT item FROM imported_items WHERE import = ? AND before = '{}'";
    return [...this.sql.exec(query, this.get(id).id).raw<[number]>()].flat();
  }

  /** The next items after a number that an import changed, and that the bank still has. */
  reversals(id: string, after: number, limit: number): { reversals: Reversal[]; next?: number } {
    const query = "SELECT * FROM imported_items WHERE import = ? AND item > ? ORDER BY item LIMIT ?";
    const rows = this.sql.exec<Row>(query, id, after, limit).toArray();
    const reversals = rows.flatMap((row) => {
      const { id: itemId } = this.items.at(row.item).content;
      const { content } = this.snapshot(itemId);
      if (!content) return [];
      const before = JSON.parse(row.before) as Snapshot;
      const [imported, now] = [JSON.parse(row.after) as Record<string, number>, fingerprints(content)];
      const fields = Object.keys({ ...before.content, ...imported }).filter((field) => now[field] === imported[field]);
      const patch = Object.fromEntries(fields.map((field) => [field, before.content?.[field as "id"] ?? null]));
      const edited = Object.keys(now).some((field) => now[field] !== imported[field] && !STANDING.includes(field));
      return {
        item: row.item,
        edited,
        created: !before.content,
        unsubmitted: !before.submitted,
        patch: { ...patch, id: itemId },
      };
    });
    return { reversals, next: rows.length === limit ? rows.at(-1)!.item : undefined };
  }

  /** Forgets an import's changes to these items, once they have been taken back. */
  forget(id: string, items: number[]): void {
    const query = "DELETE FROM imported_items WHERE import = ? AND item IN (SELECT value FROM json_each(?))";
    this.sql.exec(query, id, JSON.stringify(items));
  }

  private find(id: string): ImportView | undefined {
    const [row] = this.sql.exec<{ json: string }>("SELECT json FROM imports WHERE id = ?", id).toArray();
    return row && (JSON.parse(row.json) as ImportView);
  }

  private snapshot(id: string): Snapshot {
    const stored = this.items.find(id);
    if (!stored) return {};
    const traces = this.items.traces(stored.item);
    return { content: { ...stored.content, ...(traces && { traces }) }, submitted: stored.listing.submitted };
  }
}

/** A hash of each field, which is enough to tell later whether it has changed. */
function fingerprints(content: Item): Record<string, number> {
  const given = Object.entries(content).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([field, value]) => [field, hash53(canonicalJson(value))]));
}
