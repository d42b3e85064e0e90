import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { SessionSummary } from "../../api/sessions.ts";
import type { BankClient } from "../../client/index.ts";
import { mean } from "../../maths/statistics.ts";
import { compareText, naturalKey, naturalOrder } from "../../records/text.ts";
import { Interval } from "../charts/belief.tsx";
import { count, margin, share, signed } from "../figures.ts";
import { usePoll } from "../hooks.ts";
import { Empty, ErrorNotice } from "../parts/notice.tsx";
import { Heading, Tile, type PageProps } from "../parts/page.tsx";
import { FilterSelect, narrow, PAGE, Pager, SearchBox, SortHeading } from "../parts/paging.tsx";
import { Decision, TestResult, whyEnded } from "../parts/test-result.tsx";
import { href, type Place } from "../place.ts";

/** A browser holds this many with ease. `itemwise export sessions` has no limit. */
const MOST_TESTS = 20_000;

const SORT_KEYS = new Map<string | undefined, (test: SessionSummary) => number>([
  ["score", ({ score }) => score ?? -1e9],
  ["length", ({ length }) => length],
  ["started", ({ started_at }) => (started_at ? Date.parse(started_at) : 0)],
]);

async function loadTests(bank: BankClient, session?: string): Promise<SessionSummary[]> {
  const tests: SessionSummary[] = [];
  for await (const test of bank.sessions({ session })) if (tests.push(test) === MOST_TESTS) break;
  return tests;
}

/** By learner, unless another column is chosen. */
function arranged(tests: SessionSummary[], { q = "", sort, order }: Place): SessionSummary[] {
  const keyOf = SORT_KEYS.get(sort) ?? (() => 0);
  const rows = tests
    .filter(({ learner }) => learner.toLowerCase().includes(q.trim().toLowerCase()))
    .map((test) => ({ test, key: keyOf(test), name: naturalKey(test.learner) }))
    .sort((a, b) => a.key - b.key || compareText(a.name, b.name))
    .map(({ test }) => test);
  return order === "desc" ? rows.reverse() : rows;
}

export function ResultsPage({ bank, place }: PageProps): VNode {
  const { q, test: session, sort, order } = place;
  const offset = Number(place.offset) || 0;
  const { data, error, stale } = usePoll(() => loadTests(bank, session), [session], 5000);
  const names = useMemo(() => new Set<string>(), []);
  for (const test of data ?? []) names.add(test.session);
  if (session !== undefined) names.add(session);
  const tests = useMemo(() => data && arranged(data, place), [data, q, sort, order]);
  return (
    <>
      <Heading title="Results" lead="One row for each test. A score is in logits, with its 90% interval." />
      <ErrorNotice error={error} />
      {data?.length === 0 && session === undefined ? (
        <Empty>Nobody has sat a test here. Tests are served by a bank that is set to Assessment.</Empty>
      ) : (
        tests && (
          <>
            {data!.length === MOST_TESTS && (
              <p class="notice warn">
                These are only {count(MOST_TESTS)} of the tests. Choose one test's name, or run “itemwise export
                sessions”.
              </p>
            )}
            <Totals tests={tests} />
            <div class="row filters" role="search">
              <SearchBox words={q ?? ""} hint="Search learners" />
              <FilterSelect
                label="Test"
                all="All tests"
                choices={[...names].sort(naturalOrder).map((name) => [name, name])}
                chosen={session}
                onChoose={(name) => narrow({ test: name })}
              />
              <Pager offset={offset} total={tests.length} noun="test" />
            </div>
            <div class="card flush scroll" aria-busy={stale}>
              <table class="items results">
                <thead>
                  <tr>
                    <SortHeading place={place} name="learner" title="Learner" kind="" />
                    <th>Decision</th>
                    <SortHeading place={place} name="score" title="Score" />
                    <th />
                    <SortHeading place={place} name="length" title="Items" />
                    <th>Why it ended</th>
                    <SortHeading place={place} name="started" title="Started" />
                  </tr>
                </thead>
                <tbody>
                  {tests.slice(offset, offset + PAGE).map((test) => (
                    <Row key={JSON.stringify([test.learner, test.session])} bank={bank.name} test={test} />
                  ))}
                </tbody>
              </table>
              {tests.length === 0 && <Empty>No test matches.</Empty>}
            </div>
          </>
        )
      )}
    </>
  );
}

function Totals({ tests }: { tests: SessionSummary[] }): VNode {
  const finished = tests.filter(({ done, score }) => done && score !== null);
  const decided = finished.filter(({ decision }) => decision !== null);
  const passed = decided.filter(({ decision }) => decision === "pass").length;
  const average = (of: (test: SessionSummary) => number, show: (value: number) => string): string =>
    finished.length > 0 ? show(mean(finished.map(of))) : "–";
  return (
    <dl class="tiles">
      <Tile label="Finished" value={count(finished.length)}>
        of {count(tests.length)} begun
      </Tile>
      {decided.length > 0 && (
        <Tile label="Passed" value={share(passed / decided.length)}>
          {count(passed)} of {count(decided.length)}
        </Tile>
      )}
      <Tile label="Mean score" value={average(({ score }) => score!, signed)} />
      <Tile
        label="Mean length"
        value={average(
          ({ length }) => length,
          (length) => length.toFixed(1),
        )}
      >
        items
      </Tile>
    </dl>
  );
}

function Row({ bank, test }: { bank: string; test: SessionSummary }): VNode {
  const { learner, session, score, standard_error: sd, decision, length, done, reason, started_at } = test;
  return (
    <tr>
      <th scope="row">
        <a href={href({ bank, page: "result", learner, session })}>
          <bdi>{learner}</bdi>
        </a>
        <small>{session}</small>
      </th>
      <td data-label="Decision">
        <Decision decision={decision} /> {decision !== null && reason !== "cut" && <small>not certain</small>}
      </td>
      <td class="number" data-label="Score">
        {score === null ? "–" : signed(score)} <small>{sd !== null && margin(sd)}</small>
      </td>
      <td class="drawn">{score !== null && <Interval belief={{ mean: score, sd: sd! }} />}</td>
      <td class="number" data-label="Items">
        {length}
      </td>
      <td class="muted">{done ? whyEnded(reason) : "Not finished"}</td>
      <td class="number muted">
        {started_at && new Date(started_at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}
      </td>
    </tr>
  );
}

export function ResultPage({ bank, place: { learner = "", session = "" } }: PageProps): VNode {
  return (
    <>
      <Heading title={learner} lead={`The test “${session}”`} />
      <TestResult {...{ bank, learner, session }} />
    </>
  );
}
