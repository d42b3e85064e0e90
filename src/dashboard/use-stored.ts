import { useState } from "preact/hooks";

const prefixOf = (bank: string): string => `itemwise.${JSON.stringify(bank)}.`;

/** State that belongs to a bank, and that this tab keeps over a reload. */
export function useStored<Value>(bank: string, name: string): [Value | undefined, (value?: Value) => void] {
  const key = prefixOf(bank) + name;
  const [value, setValue] = useState<Value | undefined>(
    () => (JSON.parse(sessionStorage.getItem(key) ?? "null") as Value) ?? undefined,
  );
  const store = (next?: Value): void => {
    setValue(next);
    sessionStorage.setItem(key, JSON.stringify(next ?? null));
  };
  return [value, store];
}

export function forgetBank(bank: string): void {
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(prefixOf(bank))) sessionStorage.removeItem(key);
}
