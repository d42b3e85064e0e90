import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Itemwise } from "../../client/index.ts";
import { Brand } from "../parts/icons.tsx";
import { ErrorNotice } from "../parts/notice.tsx";
import { useAction } from "../hooks.ts";

/** `reason` says why the last key was refused. */
export function SignIn({ onKey, reason }: { onKey: (key: string) => void; reason?: string }): VNode {
  const [typed, setTyped] = useState("");
  const action = useAction();
  const submit = (event: Event): void => {
    event.preventDefault();
    const key = typed.trim();
    action.run(() => new Itemwise({ url: location.origin, key, retries: 0 }).banks().then(() => onKey(key)));
  };
  return (
    <main class="door">
      <form class="card" onSubmit={submit}>
        <Brand />
        <h1>Open the dashboard</h1>
        <label class="field">
          Key
          <input
            type="password"
            required
            autofocus
            autocomplete="off"
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </label>
        <ErrorNotice error={action.error ?? (reason ? new Error(`You were signed out. ${reason}`) : undefined)} />
        <button class="primary">Sign in</button>
        <p class="muted">
          Use a bank's key, or the admin key: <code>itemwise serve</code> says where that is kept. This tab holds the
          key until you close it.
        </p>
      </form>
    </main>
  );
}
