import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Item } from "../../client/index.ts";
import { rightOptions } from "../item-draft.ts";
import type { Outcome } from "../sitting.ts";
import { Wording } from "./options.tsx";
import { Text } from "./text.tsx";

const SELF_MARKED = [
  { key: "✓", text: "I got it right" },
  { key: "✗", text: "I got it wrong" },
];

/** An item to answer. Where the bank has no key for it, the visitor says how it went. */
export function AnswerForm({ item, onAnswer }: { item: Item; onAnswer: (outcome: Outcome) => void }): VNode {
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current!.querySelector("input")!.focus(), []);
  const keyed = item.answer !== undefined;
  const options = keyed ? (item.options ?? []) : SELF_MARKED;
  const several = rightOptions(item).some((keys) => keys.length > 1);
  const submit = (event: Event): void => {
    event.preventDefault();
    const answer = (new FormData(form.current!).getAll("answer") as string[]).join(",");
    if (answer !== "") onAnswer(keyed ? { answer } : { correct: answer === SELF_MARKED[0].key });
  };
  return (
    <form ref={form} class="stack" onSubmit={submit}>
      <fieldset class="stack">
        <legend class="stack">
          <Wording item={item.stem || item.passage ? item : { stem: `Item ${item.id}` }} />
        </legend>
        {!keyed &&
          item.options?.map(({ key, text }) => (
            <p>
              <Text>{`${key}. ${text}`}</Text>
            </p>
          ))}
        {!keyed && <p class="muted">The bank has no key for this item, so mark it yourself.</p>}
        {several && <p class="muted">Choose all that apply.</p>}
        {options.map(({ key, text }) => (
          <label class="choice">
            <input type={several ? "checkbox" : "radio"} name="answer" value={key} required={!several} />
            <span class="letter">{key}</span>{" "}
            <bdi>
              <Text>{text}</Text>
            </bdi>
          </label>
        ))}
        {options.length === 0 && <input name="answer" aria-label="Your answer" required autocomplete="off" />}
      </fieldset>
      <div class="row">
        <button class="primary">Answer</button>
      </div>
    </form>
  );
}
