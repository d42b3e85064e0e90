import { useEffect, useMemo, useState } from "preact/hooks";
import type { ImportChoices } from "../../client/import-file.ts";
import type { Itemwise } from "../../client/index.ts";
import type { Checked } from "../reading.ts";
import { optionsOf, type Texts } from "./fields.ts";

const TYPING_MS = 200;

export interface Check {
  /** Of earlier inputs while `read` is set. */
  checked?: Checked;
  error?: Error;
  /** How many records have been read, while the file is being read. */
  read?: number;
  /** The check of the inputs as they are now. */
  latest: Promise<Checked>;
}

/** Reads a file and plans its import, again whenever an input changes. `bank` is undefined for one that is yet to be made. */
export function useCheck(client: Itemwise, file: File, texts: Texts, choices: ImportChoices, bank?: string): Check {
  const [state, setState] = useState<Omit<Check, "latest">>({ read: 0 });
  const [latest, left] = useMemo(() => {
    const controller = new AbortController();
    const onProgress = (read: number): void => {
      controller.signal.throwIfAborted();
      setState((last) => ({ ...last, read }));
    };
    const check = async (): Promise<Checked> => {
      const [{ checkFile }] = await Promise.all([
        import("../reading.ts"),
        Promise.resolve(0).then(onProgress),
        new Promise((resolve) => setTimeout(resolve, TYPING_MS)),
      ]);
      onProgress(0);
      const options = optionsOf(texts);
      return checkFile(file, options, client.bank(bank ?? `unmade-${Math.random()}`), {
        ...options,
        ...choices,
        onProgress,
      });
    };
    const checking = check();
    checking.then(
      (checked) => controller.signal.aborted || setState({ checked }),
      (error: Error) => controller.signal.aborted || setState({ error }),
    );
    return [checking, controller] as const;
  }, [JSON.stringify([texts, choices, bank])]);
  useEffect(() => () => left.abort(), [left]);
  return { ...state, latest };
}
