import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../use-action.ts";
import { Trouble } from "./notice.tsx";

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
      <Trouble error={action.error} />
    </div>
  );
}
