import type { BankClient, ItemPatch, ItemView } from "../client/index.ts";
import { useAction, useStored, type Action } from "./hooks.ts";

interface Edit {
  /** What was done, as a sentence. */
  summary: string;
  before: ItemPatch;
  after: ItemPatch;
}

export interface Edits {
  action: Action;
  apply: (patch: ItemPatch, summary: string) => Promise<void>;
  /** The latest edit, if nobody has changed its fields since. */
  undoable?: Edit;
  undo: () => Promise<void>;
}

const MOST_KEPT = 20;

/** An item's values of some fields, as the patch that would put them back. */
function valuesOf(item: ItemView, fields: string[]): ItemPatch {
  return Object.fromEntries(fields.map((field) => [field, item[field as keyof ItemView] ?? null]));
}

/** Changes to an item, which this tab remembers so that they can be undone, latest first. */
export function useEdits(bank: BankClient, item: ItemView, onChange: () => void): Edits {
  const [edits = [], setEdits] = useStored<Edit[]>(bank.name, `edits.${item.id}`);
  const last = edits.at(-1);
  const stands = last && JSON.stringify(valuesOf(item, Object.keys(last.after))) === JSON.stringify(last.after);
  return {
    action: useAction(),
    undoable: stands ? last : undefined,
    async apply(patch, summary) {
      // Correcting a key also clears what was dismissed.
      const fields = [...new Set([...Object.keys(patch), "dismissed"])];
      const before = valuesOf(await bank.item(item.id), fields);
      const after = valuesOf(await bank.change(item.id, patch), fields);
      onChange();
      if (JSON.stringify(before) !== JSON.stringify(after))
        setEdits([...edits, { summary, before, after }].slice(-MOST_KEPT));
    },
    async undo() {
      await bank.change(item.id, last!.before);
      onChange();
      setEdits(edits.slice(0, -1));
    },
  };
}
