import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Card } from "../parts/page.tsx";
import { FIELDS, type Texts } from "./fields.ts";

/** The fields that messages have advised come first. The rest show on request. */
export function FieldForm(props: { texts: Texts; advised: Set<string>; onTexts: (texts: Texts) => void }): VNode {
  const { texts, advised, onTexts } = props;
  const [all, setAll] = useState(false);
  const toggle = (
    <button aria-expanded={all} onClick={() => setAll(!all)}>
      {all ? "Fewer options" : "All options"}
    </button>
  );
  return (
    <Card title="How to read the file" aside={toggle}>
      <div class="fields">
        {Object.entries(FIELDS).map(([flag, { label, example, values }]) => {
          const value = texts[flag] ?? "";
          const onInput = (event: Event): void =>
            onTexts({ ...texts, [flag]: (event.target as HTMLInputElement).value });
          return (
            <label
              key={flag}
              class={advised.has(flag) ? "field advised" : "field"}
              hidden={!all && !advised.has(flag) && !(flag in texts)}
            >
              {label}
              {values ? (
                <select name={flag} {...{ value, onInput }}>
                  <option value="">As the file shows</option>
                  {Object.entries(values).map(([each, name]) => (
                    <option value={each}>{name}</option>
                  ))}
                </select>
              ) : (
                <input name={flag} placeholder={`such as ${example}`} autocomplete="off" {...{ value, onInput }} />
              )}
            </label>
          );
        })}
      </div>
    </Card>
  );
}
