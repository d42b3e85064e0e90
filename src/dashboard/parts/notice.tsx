import type { ComponentChildren, VNode } from "preact";

export function Trouble({ error }: { error?: Error }): VNode | null {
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
