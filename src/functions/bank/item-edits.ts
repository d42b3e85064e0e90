/** Changing a live bank's items. Each returns once its shards can no longer answer from the items as they were. */
import type { ImportNote, ImportPage, ImportView, Undone } from "../../api/imports.ts";
import type { ItemPatch, ItemsSaved, ItemView } from "../../api/items.ts";
import { bankGone } from "../../api/problem.ts";
import { savedCounts } from "../../engine/item-registry.ts";
import type { ItemChange } from "../../engine/listing.ts";
import type { Item } from "../../records/item.ts";
import type { LiveBank } from "./live-bank.ts";

/** An import's items can be large, so they are taken back this many at a time. */
const UNDO_ITEMS = 100;

export class ItemEditor {
  constructor(private readonly bank: LiveBank) {}

  async save(items: Item[], importId?: string): Promise<ItemsSaved> {
    return savedCounts(items.length, await changeItems(this.bank, items, importId));
  }

  /** Submits items as events describe them, as far as there is room, and never over one that was submitted. */
  async adopt(items: Item[]): Promise<void> {
    const { bank } = this;
    let { room } = bank.items;
    const adopted = items.filter(({ id }) => {
      const old = bank.items.find(id);
      return old ? !old.listing.submitted : room-- > 0;
    });
    await changeItems(bank, adopted);
  }

  async patch(id: string, patch: ItemPatch): Promise<ItemView> {
    const { bank } = this;
    await changeItems(bank, [{ ...patch, id: bank.items.get(id).content.id }]);
    if (bank.closed) throw bankGone();
    return bank.viewWithTraces(bank.items.get(id));
  }

  /** The first step of removing an item. Gives its number. */
  async retire(id: string): Promise<number> {
    const { item } = this.bank.items.get(id);
    await changeItems(this.bank, [{ id, retired: true }]);
    return item;
  }

  remove(item: number): Promise<void> {
    return removeItems(this.bank, [item]);
  }
}

export class ImportHistory {
  constructor(private readonly bank: LiveBank) {}

  list(before: number, limit: number): ImportPage {
    return this.bank.imports.list(before, limit);
  }

  note(id: string, note: ImportNote): ImportView {
    return this.bank.imports.finish(id, { ...note, undone_at: null });
  }

  itemsBroughtBy(id: string): number[] {
    return this.bank.imports.brought(id);
  }

  /** The last step of undoing an import, once the shards have taken back its responses. */
  async undo(id: string, answered: number[]): Promise<Undone> {
    const { imports } = this.bank;
    const items = await undoItems(this.bank, id, new Set(answered));
    return { ...imports.note(id, { undone_at: imports.get(id).undone_at ?? new Date().toISOString() }), items };
  }
}

async function changeItems(
  bank: LiveBank,
  patches: (ItemPatch & { id: string })[],
  importId?: string,
): Promise<ItemChange[]> {
  const ids = patches.map(({ id }) => id);
  const changes = bank.imports.during(importId, ids, () => bank.items.save(patches));
  if (changes.length === 0) return changes;
  bank.relist(changes);
  const queued = bank.coldStart.submitted(changes, patches);
  if (changes.some(({ keyCorrected }) => keyCorrected)) {
    bank.facts.set("corrected", true);
    await bank.statuses();
  }
  await Promise.all([queued, bank.endLeases()]);
  return changes;
}

/** The shards must have withdrawn the items' responses. */
async function removeItems(bank: LiveBank, items: number[]): Promise<void> {
  if (items.length === 0) return;
  const removed = bank.items.remove(items);
  bank.relist(removed);
  const patches = removed.map(({ content: { id } }) => ({ id, traces: null }));
  await Promise.all([bank.coldStart.submitted(removed, patches), bank.endLeases()]);
}

/** Takes back an import's changes to items. One that it brought stays if it is `answered`, or has been edited since. */
async function undoItems(bank: LiveBank, id: string, answered: Set<number>): Promise<Undone["items"]> {
  const counts = { restored: 0, removed: 0, kept: 0 };
  for (let after: number | undefined = -1; after !== undefined;) {
    const { reversals, next }: ReturnType<LiveBank["imports"]["reversals"]> = bank.imports.reversals(
      id,
      after,
      UNDO_ITEMS,
    );
    const restored = reversals.filter(({ created }) => !created);
    const unused = reversals.filter(({ item, created, edited }) => created && !edited && !answered.has(item));
    await changeItems(
      bank,
      restored.map(({ patch }) => patch),
    );
    const unsubmitted = restored
      .filter(({ unsubmitted, edited }) => unsubmitted && !edited)
      .map(({ item }) => bank.items.at(item));
    bank.relist(
      unsubmitted.map((stored) => bank.items.write({ ...stored, listing: { ...stored.listing, submitted: false } })),
    );
    bank.imports.forget(
      id,
      restored.map(({ item }) => item),
    );
    await removeItems(
      bank,
      unused.map(({ item }) => item),
    );
    counts.restored += restored.length;
    counts.removed += unused.length;
    counts.kept += reversals.length - restored.length - unused.length;
    after = next;
  }
  await bank.endLeases();
  return counts;
}
