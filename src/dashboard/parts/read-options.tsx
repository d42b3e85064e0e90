import type { VNode } from "preact";
import type { ReadOptions } from "../../formats/read.ts";

/** The flags of `itemwise import`, by the names that the readers' messages use, each with an example. */
const FIELDS = {
  map: ["Columns for fields", "learner=Candidate; item=Question"],
  ignore: ["Columns to leave out", "Notes; Total"],
  "max-marks": ["Full marks", "10"],
  "min-marks": ["Marks for a wrong answer", "-1"],
  missing: ["Codes for no answer", "9; -99"],
  "item-prefix": ["Put before each item's id", "quiz-2/"],
  sheet: ["Sheet", "Sheet1"],
  dates: ["Order of dates", "dmy or mdy"],
  decimal: ["Decimal mark", ". or ,"],
  encoding: ["Encoding", "windows-1252"],
};

export function readOptionsOf(form: FormData): ReadOptions {
  const text = (name: keyof typeof FIELDS): string | undefined => (form.get(name) as string) || undefined;
  const list = (name: keyof typeof FIELDS): string[] | undefined =>
    text(name)
      ?.split(";")
      .map((part) => part.trim());
  const number = (name: keyof typeof FIELDS): number | undefined => (text(name) ? Number(text(name)) : undefined);
  const pairs = list("map")
    ?.filter(Boolean)
    .map((pair) => pair.split(/\s*=\s*(.*)/s, 2));
  return {
    map: pairs && Object.fromEntries(pairs),
    ignore: list("ignore"),
    maxMarks: number("max-marks"),
    minMarks: number("min-marks"),
    missing: list("missing"),
    itemPrefix: text("item-prefix"),
    sheet: text("sheet"),
    dates: text("dates") as ReadOptions["dates"],
    decimal: text("decimal") as ReadOptions["decimal"],
    encoding: text("encoding"),
  };
}

const RULES: Record<string, object> = {
  map: { pattern: String.raw`\s*\w+\s*=[^;]*(;\s*\w+\s*=[^;]*)*;?\s*` },
  "max-marks": { type: "number", step: "any", min: 0.001 },
  "min-marks": { type: "number", step: "any", max: 0 },
  dates: { pattern: "dmy|mdy" },
  decimal: { pattern: "[.,]" },
};

export function ReadOptionFields({ open }: { open: boolean }): VNode {
  return (
    <details open={open}>
      <summary>How to read the file</summary>
      <div class="fields">
        {Object.entries(FIELDS).map(([name, [label, example]]) => (
          <label class="field">
            <span>
              {label} <code>--{name}</code>
            </span>
            <input name={name} placeholder={example} autocomplete="off" {...RULES[name]} />
          </label>
        ))}
      </div>
    </details>
  );
}
