import type { VNode } from "preact";
import { useContext, useRef } from "preact/hooks";
import type { BankClient, BankView } from "../../client/index.ts";
import type { Overview, Status } from "../../api/browse.ts";
import { useCanWrite } from "../access.ts";
import { Legend, logits } from "../charts/frame.tsx";
import { RateChart, WINDOW_S } from "../charts/rate.tsx";
import { ScaleMap } from "../charts/scale-map.tsx";
import { count, counted, percent, share } from "../figures.ts";
import { Empty, ErrorNotice } from "../parts/notice.tsx";
import { Card, Heading, Tile, type PageProps } from "../parts/page.tsx";
import { flagTone, STATUS_NAMES } from "../parts/tags.tsx";
import { TopicPicker, Topics } from "../parts/topics.tsx";
import { adjust, href } from "../place.ts";
import { Live, usePoll, type Polled } from "../hooks.ts";

/** The rate is averaged over this many polls, which evens out their timing. */
const SMOOTHED = 3;

/** The bank's status, with its rate of responses since the page was opened. */
function useStatus(bank: BankClient): Polled<BankView & { rates: [number, number][] }> {
  const seen = useRef<{ at: number; responses: number }[]>([]);
  const load = async (): Promise<BankView & { rates: [number, number][] }> => {
    const status = await bank.status();
    const now = performance.now() / 1000;
    const samples = [...seen.current, { at: now, responses: status.responses }];
    const recent = (seen.current = samples.filter(({ at }) => now - at <= WINDOW_S + 1));
    const rates = recent.slice(1).map(({ at, responses }, index): [number, number] => {
      const earlier = recent[Math.max(0, index + 1 - SMOOTHED)];
      return [Math.min(WINDOW_S, now - at), (responses - earlier.responses) / (at - earlier.at)];
    });
    return { ...status, rates };
  };
  return usePoll(load, [], 1000);
}

export function BankPage({ bank, place: { topic } }: PageProps): VNode {
  const { data: status, error } = useStatus(bank);
  const { data: overview, error: overviewError } = usePoll(() => bank.overview(topic), [topic], 2500);
  const canWrite = useCanWrite();
  // A rate is about the present, so none is shown while the server is silent or updates are paused.
  const current = useContext(Live) && !error;
  const rate = status?.rates.at(-1)?.[1];
  const lead =
    status &&
    (status.mode === "practice"
      ? `A practice bank, aiming for ${percent(status.target_success)} success`
      : "An assessment bank");
  return (
    <>
      <Heading title={bank.name} lead={lead ?? "…"} />
      <ErrorNotice error={error ?? overviewError} />
      {status && (
        <dl class="tiles">
          <Tile
            label="Responses a second"
            value={!current ? "–" : rate === undefined ? "…" : rate < 10 ? rate.toFixed(1) : count(rate)}
          />
          <Tile label="Responses" value={count(status.responses)} />
          <Tile label="Learners" value={count(status.learners)} />
          <Tile label="Items" value={count(status.items)} />
        </dl>
      )}
      {status?.items === 0 && (
        <Empty>
          This bank has no items yet.{" "}
          {canWrite && (
            <>
              <a href={href({ bank: bank.name, page: "import" })}>Import a file</a> or{" "}
              <a href={href({ bank: bank.name, page: "paste" })}>paste an item</a>.
            </>
          )}
        </Empty>
      )}
      {status && overview && status.items > 0 && (
        <div class="columns wide-first">
          <div class="stack">
            <Scale overview={overview} topic={topic} />
            {overview.topics.length > 0 && <Topics bank={bank.name} overview={overview} />}
          </div>
          <div class="stack">
            <Flagged bank={bank.name} statuses={overview.statuses} />
            <Gaps overview={overview} topic={topic} />
            <Card title="Response rate" note={`${count(status.pending)} on their way to the estimates`}>
              <RateChart rates={current ? status.rates : []} />
            </Card>
          </div>
        </div>
      )}
    </>
  );
}

function Scale({ overview, topic }: { overview: Overview; topic?: string }): VNode {
  const picker = overview.topics.length > 0 && (
    <TopicPicker overview={overview} topic={topic} onTopic={(name) => adjust({ topic: name })} />
  );
  const note = overview.unknown > 0 && `Not shown: ${counted(overview.unknown, "item")} with no response and no prior.`;
  return (
    <Card title="Learners and items on one scale" note={note} aside={picker}>
      <Legend
        entries={{ learners: "Latest learners, by ability", items: "Items, by difficulty", gap: "Too few items" }}
      />
      <ScaleMap overview={overview} />
    </Card>
  );
}

function Gaps({ overview, topic }: { overview: Overview; topic?: string }): VNode {
  const { gaps, enough, short, topics } = overview;
  const lacking = topic === undefined ? topics.filter((each) => each.short).length : 0;
  return (
    <Card
      title={topic === undefined ? "Where the bank lacks items" : `Where ${topic} lacks items`}
      note={`Each learner should have ${counted(enough, "item")} within half a logit of the difficulty that suits them.`}
    >
      {short === null && (
        <Empty>This shows once learners have answered {topic === undefined ? "items" : "its items"}.</Empty>
      )}
      {short === 0 && lacking === 0 && <Empty>Nowhere: all are well served.</Empty>}
      <ul class="list">
        {gaps.map(({ from, to, learners }) => (
          <li>
            <span>
              Difficulty <b>{logits(from)}</b> to <b>{logits(to)}</b>
            </span>
            <span class="muted">for {share(learners)} of learners</span>
          </li>
        ))}
        {lacking > 0 && <li>Some learners are short in {counted(lacking, "topic")}.</li>}
      </ul>
    </Card>
  );
}

function Flagged({ bank, statuses }: { bank: string; statuses: Overview["statuses"] }): VNode {
  const { flagged, retired: _, unsubmitted: _unsubmitted, ...flags } = statuses;
  return (
    <Card title="Items to look at">
      {flagged === 0 && <Empty>No item is flagged.</Empty>}
      <ul class="list">
        {Object.entries(flags).map(
          ([status, number]) =>
            number > 0 && (
              <li key={status}>
                <span class={`tag ${flagTone(status)}`}>{STATUS_NAMES[status as Status]}</span>
                <a href={href({ bank, page: "items", status })}>{counted(number, "item")}</a>
              </li>
            ),
        )}
      </ul>
    </Card>
  );
}
