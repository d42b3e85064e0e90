import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { count, counted } from "../figures.ts";
import { adjust, type Place } from "../place.ts";

export const PAGE = 50;
const TYPING_MS = 150;

/** Changes what a table shows, from its first page. */
export const narrow = (changes: Place): void => adjust({ ...changes, offset: "" });

export function SortHeading(props: { place: Place; name: string; title: string; kind?: string }): VNode {
  const { place, name, title, kind = "number" } = props;
  const { sort, order } = place;
  return (
    <th class={kind} aria-sort={sort !== name ? undefined : order === "desc" ? "descending" : "ascending"}>
      <button onClick={() => narrow({ sort: name, order: sort === name && order !== "desc" ? "desc" : "" })}>
        {title}
      </button>
    </th>
  );
}

export function SearchBox({ words, hint }: { words: string; hint: string }): VNode {
  const [typed, setTyped] = useState(words);
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (document.activeElement !== box.current) setTyped(words);
  }, [words]);
  useEffect(() => {
    const timer = typed === words ? undefined : setTimeout(narrow, TYPING_MS, { q: typed });
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <input
      ref={box}
      type="search"
      aria-label="Search"
      placeholder={hint}
      maxLength={200}
      value={typed}
      onInput={(event) => setTyped(event.currentTarget.value)}
    />
  );
}

interface FilterProps {
  label: string;
  /** What the choice of no filter is called. */
  all: string;
  choices: (readonly [value: string, text: string])[];
  chosen: string | undefined;
  onChoose: (value: string) => void;
}

export function FilterSelect({ label, all, choices, chosen = "", onChoose }: FilterProps): VNode {
  return (
    <select aria-label={label} value={chosen} onChange={(event) => onChoose(event.currentTarget.value)}>
      <option value="">{all}</option>
      {choices.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Pager({ offset, total, noun }: { offset: number; total?: number; noun: string }): VNode | null {
  if (total === undefined) return null;
  const step = (label: string, to: number, possible: boolean): VNode => (
    <button
      aria-disabled={!possible}
      onClick={() => {
        if (!possible) return;
        adjust({ offset: to > 0 ? String(to) : "" });
        scrollTo(0, 0);
      }}
    >
      {label}
    </button>
  );
  const paged = total > PAGE || offset > 0;
  return (
    <div class="row pager">
      <span class="muted" role="status">
        {paged && offset < total && `${count(offset + 1)}–${count(Math.min(offset + PAGE, total))} of `}
        {counted(total, noun)}
      </span>
      {paged && step("Previous", offset - PAGE, offset > 0)}
      {paged && step("Next", offset + PAGE, offset + PAGE < total)}
    </div>
  );
}

/** The start of a list, without reading the pages after it. */
export async function firstOf<Entry>(entries: AsyncIterable<Entry>, most: number): Promise<Entry[]> {
  const first: Entry[] = [];
  for await (const entry of entries) if (first.push(entry) === most) break;
  return first;
}
