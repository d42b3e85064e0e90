import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { BankClient, LearnerSummary, TopicView } from "../../client/index.ts";
import { TOPIC_STATES, type TopicState } from "../../records/mastery.ts";
import { naturalOrder } from "../../records/text.ts";
import { count, counted, share, signed } from "../figures.ts";
import { Empty, ErrorNotice } from "../parts/notice.tsx";
import { Heading, type PageProps } from "../parts/page.tsx";
import { FilterSelect, narrow, PAGE, Pager, SearchBox, SortHeading } from "../parts/paging.tsx";
import { STATE_MARKS, STATE_NAMES, StateTag } from "../parts/tags.tsx";
import { href, type Place } from "../place.ts";
import { usePoll } from "../hooks.ts";

/** The table loads so many learners, or so many learner-topics, and no more. A cohort is always far smaller. */
const [MOST_LEARNERS, MOST_CELLS] = [2000, 100_000];
const MOST_COLUMNS = 200;

interface Row extends LearnerSummary {
  byTopic: Map<string, TopicView>;
  mastered: number;
  due: number;
}

const SORT_KEYS = new Map<string | undefined, (row: Row) => number>([
  ["ability", ({ ability }) => ability.mean],
  ["responses", ({ responses }) => responses],
  ["mastered", ({ mastered }) => mastered],
  ["due", ({ due }) => due],
]);

async function loadClass(bank: BankClient, cohort?: string): Promise<{ rows: Row[]; partial: boolean }> {
  const rows: Row[] = [];
  let cells = 0;
  for await (const { topics = [], ...learner } of bank.learners({ cohort, topics: true })) {
    if (rows.length === MOST_LEARNERS || cells > MOST_CELLS) return { rows, partial: true };
    const inState = (wanted: TopicState): number => topics.filter(({ state }) => state === wanted).length;
    const byTopic = new Map(topics.map((one) => [one.topic, one]));
    rows.push({ ...learner, byTopic, mastered: inState("mastered"), due: inState("due") });
    cells += topics.length;
  }
  return { rows, partial: false };
}

function arranged(rows: Row[], { q = "", sort, order }: Place): Row[] {
  const keyOf = SORT_KEYS.get(sort) ?? (() => 0);
  const found = rows
    .filter(({ learner }) => learner.toLowerCase().includes(q.trim().toLowerCase()))
    .sort((one, other) => keyOf(one) - keyOf(other) || naturalOrder(one.learner, other.learner));
  return order === "desc" ? found.reverse() : found;
}

export function LearnersPage({ bank, place }: PageProps): VNode {
  const { cohort, q, sort, order } = place;
  const offset = Number(place.offset) || 0;
  const { data, error, stale } = usePoll(() => loadClass(bank, cohort), [cohort], 5000);
  const { data: cohorts = [] } = usePoll(() => bank.cohorts(), [], 10_000);
  const rows = useMemo(() => data && arranged(data.rows, place), [data, q, sort, order]);
  const topics = useMemo(() => [...new Set(data?.rows.flatMap(({ byTopic }) => [...byTopic.keys()]))], [data]);
  const shown = topics.slice(0, MOST_COLUMNS);
  return (
    <>
      <Heading
        title="Learners"
        lead="Each cell is the learner's chance, today, on an item of that topic that they have not seen."
      />
      <ErrorNotice error={error} />
      {data?.rows.length === 0 && cohort === undefined ? (
        <Empty>Nobody has answered an item here yet.</Empty>
      ) : (
        rows && (
          <>
            {data!.partial && (
              <p class="notice warn">
                These are only {count(data!.rows.length)} of the learners. Choose a cohort to see it whole.
              </p>
            )}
            {topics.length > shown.length && (
              <p class="notice warn">
                The table has {shown.length} of {count(topics.length)} topics. A learner's page has them all.
              </p>
            )}
            <div class="row filters" role="search">
              <SearchBox words={q ?? ""} hint="Search learners" />
              <FilterSelect
                label="Cohort"
                all="All learners"
                choices={cohorts
                  .toSorted((one, other) => naturalOrder(one.cohort, other.cohort))
                  .map((one) => [one.cohort, `${one.cohort} (${count(one.learners)})`])}
                chosen={cohort}
                onChoose={(name) => narrow({ cohort: name })}
              />
              {topics.length > 0 && TOPIC_STATES.map((state) => <StateTag state={state} />)}
              <Pager offset={offset} total={rows.length} noun="learner" />
            </div>
            <div class="card flush scroll" aria-busy={stale}>
              <table class="class">
                <thead>
                  <tr>
                    <SortHeading place={place} name="learner" title="Learner" kind="" />
                    <SortHeading place={place} name="ability" title="Ability" />
                    <SortHeading place={place} name="responses" title="Responses" />
                    <SortHeading place={place} name="mastered" title="Mastered" />
                    <SortHeading place={place} name="due" title="Due" />
                    {shown.map((topic) => (
                      <th class="topic" title={topic}>
                        {topic}
                      </th>
                    ))}
                  </tr>
                </thead>
                <tbody>
                  {rows.slice(offset, offset + PAGE).map((row) => (
                    <tr key={row.learner}>
                      <th scope="row">
                        <a href={href({ bank: bank.name, page: "learner", learner: row.learner })}>{row.learner}</a>
                      </th>
                      <td class="number">{signed(row.ability.mean)}</td>
                      <td class="number">{count(row.responses)}</td>
                      <td class="number">{count(row.mastered)}</td>
                      <td class="number">{count(row.due)}</td>
                      {shown.map((topic) => (
                        <Cell topic={row.byTopic.get(topic)} />
                      ))}
                    </tr>
                  ))}
                </tbody>
                {rows.length > 0 && shown.length > 0 && (
                  <tfoot>
                    <tr>
                      <th colSpan={5}>Share of these learners who have mastered it</th>
                      {shown.map((topic) => (
                        <td class="topic">
                          {share(
                            rows.filter(({ byTopic }) => byTopic.get(topic)?.state === "mastered").length / rows.length,
                          )}
                        </td>
                      ))}
                    </tr>
                  </tfoot>
                )}
              </table>
            </div>
          </>
        )
      )}
    </>
  );
}

function Cell({ topic }: { topic?: TopicView }): VNode {
  const state = topic?.state ?? "new";
  return (
    <td
      class={`topic state-${state}`}
      title={`${STATE_NAMES[state]}, after ${counted(topic?.responses ?? 0, "response")}`}
    >
      {`${STATE_MARKS[state]} ${state === "new" ? "" : share(topic!.p_correct)}`.trim()}
    </td>
  );
}
