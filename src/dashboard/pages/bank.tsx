import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { sum } from "../../maths/moments.ts";
import type { BankClient, BankView } from "../../client/index.ts";
import type { Gap, Overview, Status } from "../../api/survey.ts";
import { Legend, logits } from "../charts/frame.tsx";
import { RateChart, WINDOW_S } from "../charts/rate.tsx";
import { occupied, ScaleMap, TopicStrip } from "../charts/scale-map.tsx";
import { count, counted, percent } from "../figures.ts";
import { Empty, Trouble } from "../parts/notice.tsx";
import { Card, Heading, Tile, type PageProps } from "../parts/page.tsx";
import { flagTone, STATUS_NAMES } from "../parts/tags.tsx";
import { adjust, href } from "../place.ts";
import { usePoll, type Polled } from "../use-poll.ts";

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
  const rate = status?.rates.at(-1)?.[1];
  const lead =
    status &&
    (status.mode === "practice"
      ? `A practice bank, aiming for ${percent(status.target_success)} success`
      : "An assessment bank");
  return (
    <>
      <Heading title={bank.name} lead={lead ?? "…"} />
      <Trouble error={error ?? overviewError} />
      {status && (
        <dl class="tiles">
          <Tile
            label="Responses a second"
            value={rate === undefined ? "…" : rate < 10 ? rate.toFixed(1) : count(rate)}
          />
          <Tile label="Responses" value={count(status.responses)} />
          <Tile label="Learners" value={count(status.learners)} />
          <Tile label="Items" value={count(status.items)} />
        </dl>
      )}
      {status?.items === 0 && (
        <Empty>
          This bank has no items yet. <a href={href({ bank: bank.name, page: "import" })}>Import a file</a> or{" "}
          <a href={href({ bank: bank.name, page: "paste" })}>paste an item</a>.
        </Empty>
      )}
      {status && overview && status.items > 0 && (
        <div class="columns wide-first">
          <div class="stack">
            <Scale overview={overview} topic={topic} />
            {overview.topics.length > 0 && <Topics bank={bank.name} overview={overview} />}
          </div>
          <div class="stack">
            <Card title="Response rate" note={`${count(status.pending)} on their way to the estimates`}>
              <RateChart rates={status.rates} />
            </Card>
            <Gaps overview={overview} topic={topic} />
            <Flagged bank={bank.name} statuses={overview.statuses} />
          </div>
        </div>
      )}
    </>
  );
}

function Scale({ overview, topic = "" }: { overview: Overview; topic?: string }): VNode {
  const picker = overview.topics.length > 0 && (
    <select aria-label="Topic" value={topic} onChange={(event) => adjust({ topic: event.currentTarget.value })}>
      <option value="">All topics</option>
      {overview.topics.map((each) => (
        <option value={each.topic}>{each.topic}</option>
      ))}
    </select>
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

const shareOf = (gaps: Gap[]): number => sum(gaps.map(({ learners }) => learners));

function Gaps({ overview, topic }: { overview: Overview; topic?: string }): VNode {
  const { gaps, enough, learners } = overview;
  return (
    <Card
      title={topic === undefined ? "Where the bank lacks items" : `Where ${topic} lacks items`}
      note={`Each learner should have ${counted(enough, "item")} within half a logit of the difficulty that suits them.`}
    >
      {gaps.length === 0 ? (
        <Empty>
          {sum(learners) === 0 ? "This shows once learners have answered." : "Nowhere: all are well served."}
        </Empty>
      ) : (
        <ul class="list">
          {gaps.map(({ from, to, learners: share }) => (
            <li>
              <span>
                Difficulty <b>{logits(from)}</b> to <b>{logits(to)}</b>
              </span>
              <span class="muted">for {percent(share)} of learners</span>
            </li>
          ))}
        </ul>
      )}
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

function Topics({ bank, overview }: { bank: string; overview: Overview }): VNode {
  const domain = occupied(overview);
  return (
    <Card title="Topics" note="A learner is short if the topic has no item near the difficulty that suits them.">
      <div class="scroll short">
        <table class="topics">
          <thead>
            <tr>
              <th>Topic</th>
              <th class="number">Items</th>
              <th>
                Difficulty, {logits(domain[0])} to {logits(domain[1])}
              </th>
              <th class="number">Learners short</th>
            </tr>
          </thead>
          <tbody>
            {overview.topics.map((topic) => (
              <tr key={topic.topic}>
                <th scope="row">
                  <a href={href({ bank, page: "items", topic: topic.topic })}>{topic.topic}</a>
                </th>
                <td class="number">{count(sum(topic.items))}</td>
                <td>
                  <TopicStrip {...{ topic, overview, domain }} />
                </td>
                <td class="number">{percent(shareOf(topic.gaps))}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  );
}
