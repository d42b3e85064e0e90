import type { VNode } from "preact";
import type { BankClient, ItemView } from "../../client/index.ts";
import type { FlagKind } from "../../records/flag-kinds.ts";
import { useCanWrite } from "../access.ts";
import { useAction } from "../hooks.ts";
import type { Edits } from "../use-edits.ts";
import { ErrorNotice } from "./notice.tsx";
import { flagName, flagTone } from "./tags.tsx";

interface Props {
  bank: BankClient;
  item: ItemView;
  onChange: () => void;
}

/** It stays where it is once it has been pressed, and never turns into its opposite. */
export function RetireButton({ bank, item, onChange }: Props): VNode {
  const action = useAction();
  return (
    <>
      <ErrorNotice error={action.error} />
      <button aria-disabled={item.retired} onClick={() => action.run(() => bank.retire(item.id).then(onChange))}>
        {item.retired ? "Retired" : "Retire"}
      </button>
    </>
  );
}

/** Says why an item is not served, if it is not. */
export function OutOfService({ bank, item, onChange }: Props): VNode | null {
  const action = useAction();
  const canWrite = useCanWrite();
  if (item.submitted && !item.retired) return null;
  const serve = async (): Promise<void> => {
    await bank.change(item.id, { retired: false });
    // No trace is bought for a retired item, so one that was scored as a draft may now have one.
    if (item.scoring.state === "scored" && item.scoring.traces === 0) await bank.rescore([item.id]);
    onChange();
  };
  return (
    <>
      <p class="notice">
        {item.retired
          ? "This item is retired. It keeps its figures, and is not served."
          : "Nobody has submitted this item, so it is served only when a request names it as a candidate."}
        {canWrite && <button onClick={() => action.run(serve)}>Put in service</button>}
      </p>
      <ErrorNotice error={action.error} />
    </>
  );
}

/** An item's flags with their remedies, those that were dismissed, and the way back from the latest edit. */
export function Flags({ item, edits, onEdit }: { item: ItemView; edits: Edits; onEdit?: () => void }): VNode {
  const { action, apply, undoable, undo } = edits;
  const { dismissed = [] } = item;
  const canWrite = useCanWrite();
  const offer = (label: string, work: () => Promise<void>): VNode | false =>
    canWrite && <button onClick={() => action.run(work)}>{label}</button>;
  return (
    <>
      {canWrite && undoable && (
        <p class="notice good" role="status">
          {undoable.summary}
          {offer("Undo", undo)}
        </p>
      )}
      {item.flags.map(({ kind, detail, option }) => (
        <p key={kind} class={`notice ${flagTone(kind)}`}>
          <span>
            <b>{flagName(kind)}.</b> {detail.replace(/ Check the key\.$/, "")}
          </span>
          <span class="row">
            {option !== undefined &&
              offer(`Make ${option} the key`, () =>
                apply({ answer: option }, `The key is now ${option}, and stored answers were graded again.`),
              )}
            {canWrite && onEdit && kind === "mis_keyed" && option === undefined && (
              <button onClick={onEdit}>Set the key</button>
            )}
            {offer("Dismiss", () => apply({ dismissed: [...dismissed, kind as FlagKind] }, "The flag was dismissed."))}
          </span>
        </p>
      ))}
      {dismissed.length > 0 && (
        <p class="row muted">
          Dismissed: {dismissed.map(flagName).join(", ")}.
          {offer("Show again", () => apply({ dismissed: null }, "Dismissed flags show again."))}
        </p>
      )}
      <ErrorNotice error={action.error} />
    </>
  );
}
