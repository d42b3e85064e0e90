import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { ItemRow, SearchQuery } from "../../api/browse.ts";
import { Interval } from "../charts/belief.tsx";
import { count, margin, signed } from "../figures.ts";
import { Empty, ErrorNotice } from "../parts/notice.tsx";
import { Heading, type PageProps } from "../parts/page.tsx";
import { FilterSelect, narrow, PAGE, Pager, SearchBox, SortHeading } from "../parts/paging.tsx";
import { STATUS_NAMES, Tags } from "../parts/tags.tsx";
import { Text } from "../parts/text.tsx";
import { TopicPicker } from "../parts/topics.tsx";
import { href } from "../place.ts";
import { usePoll } from "../hooks.ts";

export function ItemsPage({ bank, place }: PageProps): VNode {
  const { q, topic, status, sort, order } = place;
  const offset = Number(place.offset) || 0;
  const query = { q, topic, status, sort, order, offset, limit: PAGE } as SearchQuery;
  const table = useRef<HTMLTableElement>(null);
  // Rows hold still under the pointer and the focus.
  const held = (): boolean => table.current?.matches(":hover, :has(tbody :focus)") ?? false;
  const { data, error, stale } = usePoll(() => bank.search(query), [query], 3000, held);
  const { data: overview } = usePoll(() => bank.overview(), []);
  const column = (name: SearchQuery["sort"], title: string, kind?: string): VNode => (
    <SortHeading {...{ place, name, title, kind }} />
  );
  return (
    <>
      <Heading title="Items" lead="Difficulty is in logits, with its 90% interval. Higher is harder." />
      <div class="row filters" role="search">
        <SearchBox words={q ?? ""} hint="Search ids, questions and options" />
        <TopicPicker overview={overview} topic={topic} onTopic={(name) => narrow({ topic: name })} />
        <FilterSelect
          label="Show"
          all="All items"
          choices={Object.entries(STATUS_NAMES)}
          chosen={status}
          onChoose={(value) => narrow({ status: value })}
        />
        <Pager offset={offset} total={data?.total} noun="item" />
      </div>
      <ErrorNotice error={error} />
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
      {data && data.total > PAGE && <Pager offset={offset} total={data.total} noun="item" />}
    </>
  );
}

function Row({ bank, item }: { bank: string; item: ItemRow }): VNode {
  const { id, text, topics = [], difficulty } = item;
  const known = item.level !== null;
  return (
    <tr class={!known || item.retired ? "faint" : undefined}>
      <th scope="row">
        <a href={href({ bank, page: "item", item: id })}>
          <bdi>{text ? <Text inline>{text}</Text> : id}</bdi>
        </a>
        <small>{[...(text ? [id] : []), ...topics].join(" · ")}</small>
      </th>
      <td>
        <Tags item={item} />
      </td>
      <td class="number" data-label="Difficulty">
        {known ? signed(difficulty.mean) : "–"}
      </td>
      <td class="drawn">{known && <Interval belief={difficulty} />}</td>
      <td class="number muted" data-label="Margin">
        {!known ? "–" : difficulty.sd === 0 ? "fixed" : margin(difficulty.sd)}
      </td>
      <td class="number" data-label="Discrimination">
        {known ? item.discrimination.toFixed(2) : "–"}
      </td>
      <td class="number" data-label="Responses">
        {count(item.responses)}
      </td>
    </tr>
  );
}
