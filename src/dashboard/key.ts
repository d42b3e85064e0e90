import { useEffect, useState } from "preact/hooks";

const STORED = "itemwise.key";

/** The key that this tab holds. One in the fragment, as `itemwise demo` prints it, is taken and cleared away. */
function heldKey(): string | null {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const given = fragment.get("key");
  if (given !== null) {
    fragment.delete("key");
    history.replaceState(history.state, "", `#${fragment.toString()}`);
    sessionStorage.setItem(STORED, given);
  }
  return sessionStorage.getItem(STORED);
}

export function useKey(): [key: string | null, keep: (key: string | null) => void] {
  const [key, setKey] = useState(heldKey);
  useEffect(() => {
    const take = (): void => setKey(heldKey());
    addEventListener("hashchange", take);
    return () => removeEventListener("hashchange", take);
  }, []);
  const keep = (next: string | null): void => {
    if (next === null) sessionStorage.clear();
    else sessionStorage.setItem(STORED, next);
    setKey(next);
  };
  return [key, keep];
}
