import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { BankClient, BankView, Settings } from "../../client/index.ts";
import { useAccess } from "../access.ts";
import { counted } from "../figures.ts";
import { ErrorNotice } from "../parts/notice.tsx";
import { Card, Heading, type PageProps } from "../parts/page.tsx";
import { href } from "../place.ts";
import { forgetBank, useAction, usePoll } from "../hooks.ts";

export function SettingsPage({ bank }: PageProps): VNode {
  const { data: status, error, reload } = usePoll(() => bank.status(), []);
  const { scope } = useAccess();
  return (
    <>
      <Heading title="Settings" lead={`Of the bank “${bank.name}”`} />
      <ErrorNotice error={error} />
      {status && (
        <div class="columns">
          <Serving bank={bank} status={status} onSaved={reload} />
          {scope === "admin" && <Deletion bank={bank} status={status} />}
        </div>
      )}
    </>
  );
}

function Serving({ bank, status, onSaved }: { bank: BankClient; status: BankView; onSaved: () => void }): VNode {
  const [mode, setMode] = useState(status.mode);
  const [saved, setSaved] = useState(false);
  const action = useAction();
  const save = (event: Event): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const number = (name: string): number | undefined => (form.get(name) ? Number(form.get(name)) : undefined);
    const settings: Partial<Settings> =
      mode === "practice"
        ? { target_success: number("success")! / 100 }
        : { stop: { ...status.stop, max_items: number("max_items"), cut: number("cut"), sd: number("sd") } };
    action.run(async () => {
      await bank.configure({ mode, ...settings });
      setSaved(true);
      onSaved();
    });
  };
  const field = (name: string, label: string, value: number | undefined, rules: object): VNode => (
    <label key={name} class="field">
      {label}
      <input type="number" step="any" name={name} defaultValue={value?.toString()} {...rules} />
    </label>
  );
  const success = Number((100 * status.target_success).toFixed(4));
  return (
    <Card title="How items are served">
      <form class="stack" onSubmit={save} onInput={() => setSaved(false)}>
        <label class="field">
          This bank is for
          <select value={mode} onInput={(event) => setMode(event.currentTarget.value as Settings["mode"])}>
            <option value="practice">Practice: learners improve as they go</option>
            <option value="assessment">Assessment: learners are measured as they are</option>
          </select>
        </label>
        {mode === "practice"
          ? field("success", "Share of right answers to aim for, in percent", success, {
              min: 5,
              max: 98,
              required: true,
            })
          : [
              field("max_items", "Most items in a test", status.stop.max_items, { min: 1, max: 1000, step: 1 }),
              field("cut", "Pass mark in logits, if there is one", status.stop.cut, { min: -10, max: 10 }),
              field("sd", "End a test at this standard error", status.stop.sd, { min: 0.01, max: 10 }),
            ]}
        <ErrorNotice error={action.error} />
        <div class="row">
          <button class="primary">Save</button>
          <span class="muted" role="status">
            {saved && "Saved."}
          </span>
        </div>
      </form>
    </Card>
  );
}

function Deletion({ bank, status }: { bank: BankClient; status: BankView }): VNode {
  const [typed, setTyped] = useState("");
  const { reload } = useAccess();
  const action = useAction();
  const confirmed = typed !== "" && typed.trim() === bank.name.trim();
  const remove = (event: Event): void => {
    event.preventDefault();
    if (!confirmed) return;
    action.run(async () => {
      await bank.delete();
      forgetBank(bank.name);
      reload();
      location.replace(href({}));
    });
  };
  return (
    <Card title="Delete this bank">
      <p>
        This deletes its {counted(status.items, "item")}, {counted(status.learners, "learner")},{" "}
        {counted(status.responses, "response")} and its keys. It cannot be undone.
      </p>
      <form class="stack" onSubmit={remove}>
        <label class="field">
          Type “{bank.name}” to confirm
          <input autocomplete="off" value={typed} onInput={(event) => setTyped(event.currentTarget.value)} />
        </label>
        <ErrorNotice error={action.error} />
        <div class="row">
          <button class="danger" aria-disabled={!confirmed}>
            Delete the bank
          </button>
        </div>
      </form>
    </Card>
  );
}
