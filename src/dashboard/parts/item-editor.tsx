import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ItemView } from "../../client/index.ts";
import { changesOf, draftOf, type Draft } from "../item-draft.ts";
import { useAction } from "../hooks.ts";
import type { Edits } from "../use-edits.ts";
import { ErrorNotice } from "./notice.tsx";
import { Wording } from "./options.tsx";
import { Card } from "./page.tsx";
import { Text } from "./text.tsx";

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ".split("");

export function ItemEditor({ item, edits, onClose }: { item: ItemView; edits: Edits; onClose: () => void }): VNode {
  const [opened] = useState(() => draftOf(item));
  const [draft, setDraft] = useState(opened);
  const action = useAction();
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current!.querySelector("textarea")!.focus(), []);
  const changes = changesOf(opened, draft);
  const marking = ({ options, answer, also_accept, case_sensitive, tolerance }: Draft): string =>
    JSON.stringify([
      options.filter(({ right }) => right).map(({ key }) => key),
      answer,
      also_accept,
      case_sensitive,
      tolerance,
    ]);
  const regrades = item.responses > 0 && marking(draft) !== marking(opened);
  const save = (event: Event): void => {
    event.preventDefault();
    action.run(async () => {
      if (Object.keys(changes).length > 0) await edits.apply(changes, "Your changes were saved.");
      onClose();
    });
  };
  const box = (field: "passage" | "stem" | "also_accept" | "topics", label: string, rows: number): VNode => (
    <label class="field">
      {label}
      <textarea
        dir="auto"
        rows={rows}
        value={draft[field]}
        onInput={(event) => setDraft({ ...draft, [field]: event.currentTarget.value })}
      />
    </label>
  );
  const ticked = draft.options.filter(({ right }) => right).length;
  return (
    <div class="columns wide-first">
      <Card title="Edit the item" note="Mending the wording keeps what is known of it. Put LaTeX between $ signs.">
        <form ref={form} class="stack" onSubmit={save}>
          {box("stem", "Question", 3)}
          <OptionFields options={draft.options} onChange={(options) => setDraft({ ...draft, options })} />
          {ticked === 0 && (
            <label class="field">
              {draft.options.length > 0 ? "Right answer, if it is none of the options" : "Right answer"}
              <input
                value={draft.answer}
                onInput={(event) => setDraft({ ...draft, answer: event.currentTarget.value })}
              />
            </label>
          )}
          {draft.options.length === 0 && (
            <div class="columns">
              <label class="field">
                A number may be out by
                <input
                  type="number"
                  min={0}
                  step="any"
                  placeholder="0"
                  defaultValue={opened.tolerance}
                  onInput={(event) => setDraft({ ...draft, tolerance: event.currentTarget.value })}
                />
              </label>
              <label class="row">
                <input
                  type="checkbox"
                  checked={draft.case_sensitive}
                  onChange={() => setDraft({ ...draft, case_sensitive: !draft.case_sensitive })}
                />
                Capital letters must match
              </label>
            </div>
          )}
          <div class="columns">
            {box("also_accept", "Also accept, one on each line", 2)}
            {box("topics", "Topics, one on each line", 2)}
          </div>
          {box("passage", "Passage, shown above the question", 2)}
          {regrades && <p class="notice warn">The key changes, so stored answers will be graded again.</p>}
          <ErrorNotice error={action.error} />
          <div class="row">
            <button class="primary">Save</button>
            <button type="button" onClick={onClose}>
              Cancel
            </button>
          </div>
        </form>
      </Card>
      <Card title="Preview" note={ticked > 1 && "Learners must choose all the ticked options."}>
        <Wording item={draft} />
        {draft.options.map(({ key, text, right }) => (
          <p key={key}>
            <span class="letter">{key}</span>{" "}
            <bdi>
              <Text>{text}</Text>
            </bdi>{" "}
            {right && <span class="tag good">Key</span>}
          </p>
        ))}
      </Card>
    </div>
  );
}

type Options = Draft["options"];

function OptionFields({ options, onChange }: { options: Options; onChange: (options: Options) => void }): VNode {
  const [several, setSeveral] = useState(options.filter(({ right }) => right).length > 1);
  const change = (at: number, fields: Partial<Options[number]>): void =>
    onChange(options.with(at, { ...options[at], ...fields }));
  const tickOnly = (only: number): void => onChange(options.map((option, at) => ({ ...option, right: at === only })));
  const toggleSeveral = (): void => {
    if (several) tickOnly(options.findIndex(({ right }) => right));
    setSeveral(!several);
  };
  const free = LETTERS.find((letter) => options.every(({ key }) => key.toUpperCase() !== letter));
  return (
    <div class="stack tight" role="group" aria-label="Options">
      {options.length > 0 && <p class="muted">Options, with the key marked</p>}
      {options.map(({ key, text, right }, at) => (
        <div key={key} class="option-field">
          <label class="row">
            <input
              type={several ? "checkbox" : "radio"}
              name="right"
              aria-label={`${key} is right`}
              checked={right}
              onChange={() => (several ? change(at, { right: !right }) : tickOnly(at))}
            />
            <span class="letter">{key}</span>
          </label>
          <textarea
            dir="auto"
            rows={1}
            aria-label={`Option ${key}`}
            value={text}
            onInput={(event) => change(at, { text: event.currentTarget.value })}
          />
          <button type="button" aria-label={`Remove ${key}`} onClick={() => onChange(options.toSpliced(at, 1))}>
            ✕
          </button>
        </div>
      ))}
      {free && (
        <div class="row">
          <button type="button" onClick={() => onChange([...options, { key: free, text: "", right: false }])}>
            Add an option
          </button>
          {options.length > 1 && (
            <label class="row">
              <input type="checkbox" checked={several} onChange={toggleSeveral} />
              Several must be chosen together
            </label>
          )}
        </div>
      )}
    </div>
  );
}
