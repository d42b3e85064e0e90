import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ImportResult } from "../../client/import-file.ts";
import type { BankClient, Itemwise, Settings } from "../../client/index.ts";
import type { ReadOptions, ReadSummary } from "../../formats/read.ts";
import { count, counted } from "../figures.ts";
import { href } from "../place.ts";
import type { Action } from "../use-action.ts";
import { Trouble } from "./notice.tsx";
import { Card } from "./page.tsx";

/** A file that has been read to its end. */
export interface Checked {
  file: File;
  options: ReadOptions;
  summary: ReadSummary;
  lines: string[];
}

interface Props {
  client: Itemwise;
  banks: string[];
  checked: Checked;
  /** The bank to import into, which stays chosen from one file to the next. */
  name: string;
  setName: (name: string) => void;
  action: Action;
  onImported: () => void;
}

/** What a file holds, and the button that imports it. */
export function Sending({ client, banks, checked, name, setName, action, onImported }: Props): VNode {
  const { file, options, summary, lines } = checked;
  const [mode, setMode] = useState<Settings["mode"]>("practice");
  const [sent, setSent] = useState(0);
  const [result, setResult] = useState<ImportResult & { bank: string }>();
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
      {action.busy && <p class="muted">Keep this page open. If it is cut short, importing again adds only the rest.</p>}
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
