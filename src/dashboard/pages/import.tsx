import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Itemwise } from "../../client/index.ts";
import type { ReadOptions } from "../../formats/read.ts";
import { count } from "../figures.ts";
import { Icon } from "../parts/icons.tsx";
import { Trouble } from "../parts/notice.tsx";
import { Heading } from "../parts/page.tsx";
import { ReadOptionFields, readOptionsOf } from "../parts/read-options.tsx";
import { Sending, type Checked } from "../parts/sending.tsx";
import { useAction } from "../use-action.ts";

interface Props {
  client: Itemwise;
  banks: string[];
  current?: string;
  onImported: () => void;
}

/** Takes a file that is dropped anywhere on the page, which the browser would otherwise leave the page to open. */
function useDrop(onFile: (file: File) => void, busy: boolean): boolean {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const listen = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover");
      if (event.type === "drop" && !busy) onFile(event.dataTransfer.files[0]);
    };
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, listen, listening);
    return () => listening.abort();
  }, [busy]);
  return over;
}

export function ImportPage(props: Props): VNode {
  const form = useRef<HTMLFormElement>(null);
  const [file, setFile] = useState<File>();
  const [options, setOptions] = useState<ReadOptions>({});
  const [state, setState] = useState<{ read?: number; checked?: Checked; error?: Error }>({});
  const [faulted, setFaulted] = useState(false);
  const [name, setName] = useState(props.current ?? "");
  const action = useAction();
  const over = useDrop(setFile, action.busy);
  useEffect(() => {
    if (!file) return;
    const left = new AbortController();
    const report = (next: typeof state): void => {
      left.signal.throwIfAborted();
      setState(next);
    };
    const check = async (): Promise<void> => {
      report({ read: 0 });
      const { checkFile, describeSummary } = await import("../reading.ts");
      const summary = await checkFile(file, options, (read) => report({ read }));
      report({ checked: { file, options, summary, lines: describeSummary(summary).split("\n") } });
    };
    check().catch((error: Error) => {
      if (left.signal.aborted) return;
      setState({ error });
      if (error.message.includes("--")) setFaulted(true);
    });
    return () => left.abort();
  }, [file, options]);
  const reread = (event: Event): void => {
    event.preventDefault();
    if (form.current!.reportValidity()) setOptions(readOptionsOf(new FormData(form.current!)));
  };
  const choose = (input: HTMLInputElement): void => {
    if (input.files?.length) setFile(input.files[0]);
    // So that the same file can be chosen again once it is mended.
    input.value = "";
  };
  return (
    <>
      <Heading
        title="Import a file"
        lead={
          props.banks.length === 0
            ? "There is no bank yet. A file of items or responses makes one."
            : "The file is read here first. Nothing is sent until you say so."
        }
      />
      <label inert={action.busy} class={over ? "drop over" : "drop"}>
        <input class="unseen" type="file" aria-label="File" onChange={(event) => choose(event.currentTarget)} />
        <Icon name="import" />
        <b>{file?.name ?? "Drop a file here, or choose one"}</b>
        <span>Responses: CSV, Excel, JSON, Moodle and Canvas reports, xAPI, Caliper</span>
        <span>Items: CSV, Moodle XML, GIFT, Aiken, QTI</span>
      </label>
      <Trouble error={state.error} />
      <form ref={form} inert={action.busy} class="card" onChange={reread} onSubmit={reread}>
        <ReadOptionFields open={faulted} />
      </form>
      {state.read !== undefined && <p class="notice">Reading… {state.read > 0 && count(state.read)}</p>}
      {state.checked && <Sending {...props} {...{ name, setName, action }} checked={state.checked} />}
    </>
  );
}
