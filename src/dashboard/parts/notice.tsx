import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../hooks.ts";

export function ErrorNotice({ error }: { error?: Error }): VNode | null {
  if (!error) return null;
  return (
    <p class="notice bad" role="alert">
      {error.message}
    </p>
  );
}

/** Stands where there is nothing to show yet, and says what would change that. */
export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <p class="empty">{children}</p>;
}

/** A button that asks first. It stays in its place as Cancel, so a second click on the same spot does no harm. */
export function Confirm({ label, sure, work }: { label: string; sure: string; work: () => Promise<void> }): VNode {
  const [asking, setAsking] = useState(false);
  const action = useAction();
  return (
    <div class="row">
      <button onClick={() => setAsking(!asking)}>{asking ? "Cancel" : label}</button>
      {asking && (
        <button class="danger" onClick={() => action.run(work)}>
          {sure}
        </button>
      )}
      <ErrorNotice error={action.error} />
    </div>
  );
}
