import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ItemRow, SearchQuery } from "../../api/survey.ts";
import { Interval } from "../charts/belief.tsx";
import { count, counted, margin, signed } from "../figures.ts";
import { Empty, Trouble } from "../parts/notice.tsx";
import { Heading, type PageProps } from "../parts/page.tsx";
import { STATUS_NAMES, Tags } from "../parts/tags.tsx";
import { adjust, href, type Place } from "../place.ts";
import { usePoll } from "../use-poll.ts";

const PAGE = 50;
const TYPING_MS = 150;

export function ItemsPage({ bank, place }: PageProps): VNode {
  const { q, topic, status, sort, order } = place;
  const offset = Number(place.offset) || 0;
  const query = { q, topic, status, sort, order, offset, limit: PAGE } as SearchQuery;
  const table = useRef<HTMLTableElement>(null);
  // Rows hold still under the pointer and the focus.
  const held = (): boolean => table.current?.matches(":hover, :has(tbody :focus)") ?? false;
  const { data, error, stale } = usePoll(() => bank.search(query), [query], 3000, held);
  const { data: overview } = usePoll(() => bank.overview(), []);
  const topics = new Set([...(overview?.topics.map((each) => each.topic) ?? []).sort(), ...(topic ? [topic] : [])]);
  const narrow = (changes: Place): void => adjust({ ...changes, offset: "" });

  const column = (name: SearchQuery["sort"], title: string, kind = "number"): VNode => (
    <th class={kind} aria-sort={sort !== name ? undefined : order === "desc" ? "descending" : "ascending"}>
      <button onClick={() => narrow({ sort: name, order: sort === name && order !== "desc" ? "desc" : "" })}>
        {title}
      </button>
    </th>
  );
  return (
    <>
      <Heading title="Items" lead="Difficulty is in logits, with its 90% interval. Higher is harder." />
      <div class="row filters" role="search">
        <SearchBox words={q ?? ""} onWords={(words) => narrow({ q: words })} />
        <select
          aria-label="Topic"
          value={topic ?? ""}
          onChange={(event) => narrow({ topic: event.currentTarget.value })}
        >
          <option value="">All topics</option>
          {Array.from(topics, (name) => (
            <option value={name}>{name}</option>
          ))}
        </select>
        <select
          aria-label="Show"
          value={status ?? ""}
          onChange={(event) => narrow({ status: event.currentTarget.value })}
        >
          <option value="">All items</option>
          {Object.entries(STATUS_NAMES).map(([value, name]) => (
            <option value={value}>{name}</option>
          ))}
        </select>
        <Pager offset={offset} total={data?.total} />
      </div>
      <Trouble error={error} />
      {data && (
        <div class="card flush scroll" aria-busy={stale}>
          <table class="items" ref={table}>
            <thead>
              <tr>
                {column("id", "Item", "")}
                <th>Flags</th>
                {column("difficulty", "Difficulty")}
                <th>
                  <span class="sides">
                    <span>easier</span> <span>harder</span>
                  </span>
                </th>
                {column("sd", "Margin")}
                {column("discrimination", "Discrimination")}
                {column("responses", "Responses")}
              </tr>
            </thead>
            <tbody>
              {data.items.map((item) => (
                <Row key={item.id} bank={bank.name} item={item} />
              ))}
            </tbody>
          </table>
          {data.items.length === 0 && <Empty>No item matches.</Empty>}
        </div>
      )}
      {data && data.total > PAGE && <Pager offset={offset} total={data.total} />}
    </>
  );
}

function SearchBox({ words, onWords }: { words: string; onWords: (words: string) => void }): VNode {
  const [typed, setTyped] = useState(words);
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (document.activeElement !== box.current) setTyped(words);
  }, [words]);
  useEffect(() => {
    const timer = typed === words ? undefined : setTimeout(onWords, TYPING_MS, typed);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <input
      ref={box}
      type="search"
      aria-label="Search"
      placeholder="Search ids, questions and options"
      maxLength={200}
      value={typed}
      onInput={(event) => setTyped(event.currentTarget.value)}
    />
  );
}

function Pager({ offset, total }: { offset: number; total?: number }): VNode | null {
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
        {counted(total, "item")}
      </span>
      {paged && step("Previous", offset - PAGE, offset > 0)}
      {paged && step("Next", offset + PAGE, offset + PAGE < total)}
    </div>
  );
}

function Row({ bank, item }: { bank: string; item: ItemRow }): VNode {
  const { id, text, topics = [], difficulty } = item;
  return (
    <tr class={item.level === null || item.retired ? "faint" : undefined}>
      <th scope="row">
        <a href={href({ bank, page: "item", item: id })}>
          <bdi>{text || id}</bdi>
        </a>
        <small>{[...(text ? [id] : []), ...topics].join(" · ")}</small>
      </th>
      <td>
        <Tags item={item} />
      </td>
      <td class="number">{signed(difficulty.mean)}</td>
      <td>
        <Interval belief={difficulty} />
      </td>
      <td class="number muted">{difficulty.sd === 0 ? "fixed" : margin(difficulty.sd)}</td>
      <td class="number">{item.discrimination.toFixed(2)}</td>
      <td class="number">{count(item.responses)}</td>
    </tr>
  );
}
