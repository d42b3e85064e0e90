import { createContext } from "preact";
import { useContext } from "preact/hooks";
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
