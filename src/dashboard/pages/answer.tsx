import type { VNode } from "preact";
import type { BankClient } from "../../client/index.ts";
import { BeliefChart } from "../charts/belief.tsx";
import { counted, margin, percent, signed } from "../figures.ts";
import { AnswerForm } from "../parts/answer-form.tsx";
import { Empty, ErrorNotice } from "../parts/notice.tsx";
import { Card, Heading, type PageProps } from "../parts/page.tsx";
import { TestResult, Verdict, whyEnded } from "../parts/test-result.tsx";
import { href } from "../place.ts";
import { advance, newSitting, type Outcome, type Sitting } from "../sitting.ts";
import { useAction, usePoll, useStored } from "../hooks.ts";

const ROWS_WATCHED = 8;

export function AnswerPage({ bank }: PageProps): VNode {
  const [sitting, setSitting] = useStored<Sitting>(bank.name, "sitting");
  const action = useAction();
  const go = (from: Sitting, outcome?: Outcome): void =>
    action.run(() => advance(bank, from, outcome).then(setSitting));
  const start = (label: string): VNode => (
    <button class="primary" onClick={() => go(newSitting())}>
      {label}
    </button>
  );
  const lead = "Take a learner's seat, and watch your ability and each item's difficulty move.";
  if (!sitting)
    return (
      <>
        <Heading title="Answer items" lead={lead} />
        <ErrorNotice error={action.error} />
        <Card title="Start as a new learner">
          <p>Your answers are real responses: they count in this bank's estimates like anyone else's.</p>
          <div class="row">{start("Start")}</div>
        </Card>
      </>
    );
  const { learner, session, served, answered, reason } = sitting;
  if (!served && session !== undefined && answered.length > 0)
    return (
      <>
        <Heading title="Your result" lead={`You sat this test as ${learner}.`}>
          {start("Start again")}
        </Heading>
        <ErrorNotice error={action.error} />
        <TestResult {...{ bank, learner, session }} />
        <Ability sitting={sitting} />
      </>
    );
  const right = answered.filter(({ score }) => score === 1).length;
  return (
    <>
      <Heading title="Answer items" lead={lead}>
        {served && <button onClick={() => setSitting({ ...sitting, served: undefined })}>Finish</button>}
      </Heading>
      <ErrorNotice error={action.error} />
      <div class="columns">
        {served ? (
          <Card
            title={`Question ${answered.length + 1}`}
            note={`Your chance of a right answer: ${percent(served.chance)}`}
          >
            <AnswerForm key={answered.length} item={served.item} onAnswer={(outcome) => go(sitting, outcome)} />
          </Card>
        ) : (
          <Card title="That is all" note={reason && `${whyEnded(reason)}.`}>
            <p class="figure large" role="status">
              {answered.length > 0 ? `${right} of ${answered.length} right` : "Nothing was answered"}
            </p>
            <div class="row">{start("Start again")}</div>
          </Card>
        )}
        <div class="stack">
          <Ability sitting={sitting} />
          <Answered bank={bank} answered={answered} />
        </div>
      </div>
    </>
  );
}

function Ability({ sitting: { learner, answered, abilities } }: { sitting: Sitting }): VNode {
  const { mean, sd } = abilities.at(-1)!;
  const figure = (
    <p class="figure">
      {signed(mean)} <small>{margin(sd)}</small>
    </p>
  );
  return (
    <Card title="Your ability" note={`${learner}, after ${counted(answered.length, "answer")}`} aside={figure}>
      <BeliefChart of="learners" beliefs={abilities.map((belief, responses) => ({ ...belief, responses }))} />
    </Card>
  );
}

function Answered({ bank, answered }: { bank: BankClient; answered: Sitting["answered"] }): VNode {
  const shown = answered.slice(0, ROWS_WATCHED);
  const { data: now } = usePoll(
    async () => {
      const items = await Promise.all(shown.map(({ id }) => bank.item(id)));
      return new Map(items.map(({ id, difficulty }) => [id, difficulty.mean]));
    },
    [answered.length],
    1000,
  );
  return (
    <Card title="The items you answered">
      <p class="unseen" role="status">
        {shown[0] && (
          <>
            Answer {answered.length}: <Verdict score={shown[0].score} />
          </>
        )}
      </p>
      {shown.length === 0 ? (
        <Empty>Each item's difficulty shows here, before and after your answer.</Empty>
      ) : (
        <table>
          <thead>
            <tr>
              <th>Item</th>
              <th>You were</th>
              <th class="number">Difficulty before</th>
              <th class="number">Now</th>
            </tr>
          </thead>
          <tbody>
            {shown.map(({ id, difficulty, score }) => (
              <tr>
                <th scope="row">
                  <a href={href({ bank: bank.name, page: "item", item: id })}>{id}</a>
                </th>
                <td>
                  <Verdict score={score} />
                </td>
                <td class="number">{signed(difficulty, 3)}</td>
                <td class="number">{now?.has(id) ? signed(now.get(id)!, 3) : "…"}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Card>
  );
}
