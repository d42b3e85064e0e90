import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { ImportAnswer, ImportChoices } from "../../client/import-file.ts";
import type { BankClient, Itemwise, Settings } from "../../client/index.ts";
import { useAccess } from "../access.ts";
import { counted } from "../figures.ts";
import { ErrorNotice } from "../parts/notice.tsx";
import { Card } from "../parts/page.tsx";
import type { Action } from "../hooks.ts";
import type { BadRow } from "./bad-rows.tsx";
import { FieldForm } from "./field-form.tsx";
import { fieldsNamed, flagOf, optionsOf, type Texts } from "./fields.ts";
import { Findings } from "./findings.tsx";
import type { Receipt } from "./receipt.tsx";
import { useCheck, type Check } from "./use-check.ts";

interface Props {
  client: Itemwise;
  file: File;
  /** The bank that the sidebar shows. */
  current?: string;
  action: Action;
  /** It throws once the visitor has left the page, which stops the import. */
  onReceipt: (receipt: Receipt) => void;
}

/** All that a check has said, in which the readers advise options. */
function messagesOf({ checked, error }: Check): string {
  const { rows = [] } = (error ?? {}) as { rows?: BadRow[] };
  const asked = checked?.plan.questions.map(({ text }) => text) ?? [];
  return [error?.message, ...rows.map(({ detail }) => detail), ...(checked?.contents ?? []), ...asked].join("\n");
}

/** One file, from its first reading to its import. Each file gets a new one, so no option outlives its file. */
export function ChosenFile({ client, file, current = "", action, onReceipt }: Props): VNode {
  const { banks, scope } = useAccess();
  const [typed, setTyped] = useState(current);
  const [mode, setMode] = useState<Settings["mode"]>("practice");
  const [texts, setTexts] = useState<Texts>({});
  const [decided, setDecided] = useState<ImportAnswer[]>([]);
  const [refusal, setRefusal] = useState<Error>();
  useEffect(() => setTyped(current), [current]);
  const name = banks.includes(typed) && typed === current ? typed : typed.trim();
  const existing = banks.includes(name) ? name : undefined;
  useEffect(() => setDecided([]), [existing]);
  const choices = decided.reduce<ImportChoices>((all, answer) => ({ ...all, ...answer.choices }), {});
  const check = useCheck(client, file, texts, choices, existing);
  useEffect(() => setRefusal(undefined), [check.latest]);
  const advised = useMemo(() => new Set<string>(), []);
  for (const flag of fieldsNamed(messagesOf(check))) advised.add(flag);

  const box = useRef<HTMLDivElement>(null);
  const attempts = useRef(1);
  const answer = (given: ImportAnswer): void => {
    if (!given.needs) return setDecided([...decided, given]);
    // The file's name is a fair start for the text that the answer needs, and the visitor may change it.
    // If the question comes back, that text is in use, and the next is numbered.
    const flag = flagOf(given.needs);
    const stem = file.name.replace(/\..*/s, "") + (texts[flag] ? `-${++attempts.current}` : "");
    setTexts({ ...texts, [flag]: given.needs === "retake" ? stem : `${stem}/` });
    advised.add(flag);
    requestAnimationFrame(() => box.current?.querySelector<HTMLElement>(`[name=${flag}]`)?.focus());
  };

  const send = async (): Promise<void> => {
    // A click that follows typing at once waits for the file to be read as typed.
    const checked = await check.latest.catch(() => undefined);
    if (!checked?.plan.records) return setRefusal(new Error("Nothing can be read from the file yet."));
    const { plan, skipped } = checked;
    if (plan.questions.length > 0) return setRefusal(new Error("Answer the question about this file first."));
    const { importFile, openFile } = await import("../reading.ts");
    let receipt: Receipt = { file: file.name, bank: name, records: plan.records, skipped, sent: 0 };
    const note = (changes: Partial<Receipt>): void => onReceipt((receipt = { ...receipt, ...changes }));
    const open = async (): Promise<BankClient> => {
      if (!(await client.banks()).includes(name)) await client.bank(name).configure({ mode });
      return client.bank(name);
    };
    try {
      note({});
      note({
        result: await importFile(await openFile(file, optionsOf(texts)), open, (sent) => note({ sent }), plan, {
          name: file.name,
        }),
      });
    } catch (error) {
      note({ cause: (error as Error).message });
    }
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    action.run(send);
  };

  const plan = check.checked?.plan;
  return (
    <div ref={box} class="columns wide-first" inert={action.busy}>
      <Findings {...{ check, texts, decided }} onAnswer={answer} onRethink={() => setDecided([])} />
      <div class="stack">
        <Card title="Where it goes">
          <form class="stack" onSubmit={submit}>
            <label class="field">
              {scope === "admin" ? "Into a bank, old or new" : "Into a bank"}
              <input
                list="banks"
                required
                pattern={existing === undefined ? String.raw`.*\S.*` : undefined}
                title="A bank's name cannot be blank."
                readOnly={scope !== "admin"}
                value={typed}
                onInput={(event) => setTyped(event.currentTarget.value)}
              />
            </label>
            <datalist id="banks">
              {banks.map((bank) => (
                <option value={bank} />
              ))}
            </datalist>
            <label class="field" hidden={existing !== undefined}>
              The new bank is for
              <select value={mode} onInput={(event) => setMode(event.currentTarget.value as Settings["mode"])}>
                <option value="practice">Practice</option>
                <option value="assessment">Assessment</option>
              </select>
            </label>
            <button class="primary">Import {plan && counted(plan.records, plan.kind.slice(0, -1))}</button>
            <ErrorNotice error={refusal} />
          </form>
        </Card>
        <FieldForm texts={texts} advised={advised} onTexts={setTexts} />
      </div>
    </div>
  );
}
