import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ImportResult } from "../../client/import-file.ts";
import type { BankClient, Itemwise, Settings } from "../../client/index.ts";
import type { ReadOptions, ReadSummary } from "../../formats/read.ts";
import { count, counted } from "../figures.ts";
import { Icon } from "../parts/icons.tsx";
import { Trouble } from "../parts/notice.tsx";
import { Card, Heading } from "../parts/page.tsx";
import { ReadOptionFields, readOptionsOf } from "../parts/read-options.tsx";
import { href } from "../place.ts";
import { useAction } from "../use-action.ts";

interface Props {
  client: Itemwise;
  banks: string[];
  current?: string;
  onImported: () => void;
}

interface Checked {
  file: File;
  options: ReadOptions;
  summary: ReadSummary;
  lines: string[];
}

/** Takes a file that is dropped anywhere on the page, which the browser would otherwise leave the page to open. */
function useDrop(onFile: (file: File) => void): boolean {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const listen = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover");
      if (event.type === "drop") onFile(event.dataTransfer.files[0]);
    };
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, listen, listening);
    return () => listening.abort();
  }, []);
  return over;
}

export function ImportPage(props: Props): VNode {
  const form = useRef<HTMLFormElement>(null);
  const [file, setFile] = useState<File>();
  const [options, setOptions] = useState<ReadOptions>({});
  const [state, setState] = useState<{ read?: number; checked?: Checked; error?: Error }>({});
  const [faulted, setFaulted] = useState(false);
  const over = useDrop(setFile);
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
      <label class={over ? "drop over" : "drop"}>
        <input class="unseen" type="file" aria-label="File" onChange={(event) => choose(event.currentTarget)} />
        <Icon name="import" />
        <b>{file?.name ?? "Drop a file here, or choose one"}</b>
        <span>Responses: CSV, Excel, JSON, Moodle and Canvas reports, xAPI, Caliper</span>
        <span>Items: CSV, Moodle XML, GIFT, Aiken, QTI</span>
      </label>
      <Trouble error={state.error} />
      <form ref={form} class="card" onChange={reread} onSubmit={reread}>
        <ReadOptionFields open={faulted} />
      </form>
      {state.read !== undefined && <p class="notice">Reading… {state.read > 0 && count(state.read)}</p>}
      {state.checked && <Sending {...props} checked={state.checked} />}
    </>
  );
}

function Sending({ client, banks, current = "", onImported, checked }: Props & { checked: Checked }): VNode {
  const { file, options, summary, lines } = checked;
  const [name, setName] = useState(current);
  const [mode, setMode] = useState<Settings["mode"]>("practice");
  const [sent, setSent] = useState(0);
  const [result, setResult] = useState<ImportResult & { bank: string }>();
  const action = useAction();
  const fresh = !banks.includes(name);
  const submit = (event: Event): void => {
    event.preventDefault();
    action.run(async () => {
      setResult(undefined);
      const { importFile, openFile } = await import("../reading.ts");
      const bank = client.bank(name);
      const open = async (): Promise<BankClient> => {
        if (!(await client.banks()).includes(name)) await bank.configure({ mode });
        return bank;
      };
      setResult({ ...(await importFile(await openFile(file, options), open, setSent)), bank: name });
      onImported();
    });
  };
  return (
    <Card title="What is in it">
      <ul class="help plain" role="status">
        {lines.map((line) => (
          <li>{line}</li>
        ))}
      </ul>
      {summary.read > 0 && (
        <form class="row bottom" onSubmit={submit}>
          <label class="field">
            Into a bank, old or new
            <input list="banks" required value={name} onInput={(event) => setName(event.currentTarget.value)} />
          </label>
          <datalist id="banks">
            {banks.map((bank) => (
              <option value={bank} />
            ))}
          </datalist>
          {fresh && (
            <label class="field">
              The new bank is for
              <select value={mode} onChange={(event) => setMode(event.currentTarget.value as Settings["mode"])}>
                <option value="practice">Practice</option>
                <option value="assessment">Assessment</option>
              </select>
            </label>
          )}
          <button class="primary">Import {counted(summary.read, summary.kind.slice(0, -1))}</button>
        </form>
      )}
      {action.busy && <progress max={summary.read} value={sent} aria-label="Importing" />}
      <Trouble error={action.error} />
      {result && (
        <div class={`notice ${result.rejected > 0 ? "warn" : "good"}`} role="status">
          <div>
            {count(result.accepted)} taken, {count(result.duplicates)} already there, {count(result.rejected)} rejected.
            {result.rejections.map(({ line, detail }) => (
              <p>
                Line {line}: {detail}
              </p>
            ))}
          </div>
          <a href={href({ bank: result.bank })}>Open {result.bank}</a>
        </div>
      )}
    </Card>
  );
}
