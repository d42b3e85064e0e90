import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import type { BankList } from "../api/banks.ts";

/** What the visitor's key may do, so that no page offers what would be refused. */
export interface Access {
  scope: BankList["scope"];
  banks: string[];
  /** Call it after making or deleting a bank. */
  reload: () => void;
}

export const AccessContext = createContext<Access>({ scope: "read", banks: [], reload() {} });

export const useAccess = (): Access => useContext(AccessContext);
export const useCanWrite = (): boolean => useAccess().scope !== "read";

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
