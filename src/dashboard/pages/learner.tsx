import type { VNode } from "preact";
import type { LearnerView } from "../../client/index.ts";
import type { TopicState } from "../../records/mastery.ts";
import { BeliefChart } from "../charts/belief.tsx";
import { MasteredChart } from "../charts/mastered.tsx";
import { count, margin, share, signed } from "../figures.ts";
import { ErrorNotice } from "../parts/notice.tsx";
import { Card, Heading, Tile, type PageProps } from "../parts/page.tsx";
import { day, StateTag } from "../parts/tags.tsx";
import { href } from "../place.ts";
import { usePoll } from "../hooks.ts";

/** What needs attention comes first. */
const STATE_ORDER: TopicState[] = ["due", "learning", "mastered", "new"];

export function LearnerPage({ bank, place: { learner: id = "" } }: PageProps): VNode {
  const { data: learner, error } = usePoll(async () => bank.learner(id), [], 3000);
  const { data: { history } = { history: [] } } = usePoll(async () => bank.learnerHistory(id), [learner?.responses]);
  return (
    <>
      <Heading
        title={id}
        lead={learner?.cohorts.map((cohort) => (
          <>
            <a href={href({ bank: bank.name, page: "learners", cohort })}>{cohort}</a>{" "}
          </>
        ))}
      />
      <ErrorNotice error={error} />
      {learner && <Standing learner={learner} />}
      {learner && history.length > 0 && (
        <div class="columns">
          <Card title="Ability" note="With its 90% interval. The last mark is today's, after any time away.">
            <BeliefChart
              beliefs={history.map(({ ability, responses }) => ({ ...ability, responses }))}
              of="learners"
              now={learner.ability}
            />
          </Card>
          {learner.topics.length > 0 && (
            <Card title="Topics mastered" note="The count falls when a topic fades.">
              <MasteredChart history={history} />
            </Card>
          )}
        </div>
      )}
      {learner && learner.topics.length > 0 && <Topics learner={learner} />}
    </>
  );
}

function Standing({
  learner: { ability, topics, responses, last_at, next_review_at },
}: {
  learner: LearnerView;
}): VNode {
  const inState = (wanted: TopicState): number => topics.filter(({ state }) => state === wanted).length;
  return (
    <dl class="tiles">
      <Tile label="Ability" value={signed(ability.mean)}>
        {margin(ability.sd)}
      </Tile>
      <Tile label="Responses" value={count(responses)}>
        {last_at && `The latest on ${day(last_at)}`}
      </Tile>
      <Tile label="Mastered" value={`${count(inState("mastered"))} of ${count(topics.length)}`} />
      <Tile label="Due for review" value={count(inState("due"))}>
        {next_review_at && `The next falls due on ${day(next_review_at)}`}
      </Tile>
    </dl>
  );
}

function Topics({ learner }: { learner: LearnerView }): VNode {
  const topics = STATE_ORDER.flatMap((wanted) => learner.topics.filter(({ state }) => state === wanted));
  return (
    <Card title="Topics">
      <div class="scroll">
        <table>
          <thead>
            <tr>
              <th>Topic</th>
              <th>State</th>
              <th class="number">Chance on a new item</th>
              <th class="number">Probability of mastery</th>
              <th class="number">Responses</th>
              <th class="number">Last met</th>
            </tr>
          </thead>
          <tbody>
            {topics.map(({ topic, state, p_correct, p_mastered, responses, last_at }) => (
              <tr key={topic}>
                <th scope="row">{topic}</th>
                <td>
                  <StateTag state={state} />
                </td>
                <td class="number">{share(p_correct)}</td>
                <td class="number">{share(p_mastered)}</td>
                <td class="number">{count(responses)}</td>
                <td class="number">{day(last_at)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  );
}
