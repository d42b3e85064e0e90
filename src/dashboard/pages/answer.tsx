import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Belief } from "../../maths/belief.ts";
import type { BankClient, ItemView, NextRequest } from "../../client/index.ts";
import { BeliefChart } from "../charts/belief.tsx";
import { counted, margin, percent, signed } from "../figures.ts";
import { AnswerForm, type Outcome } from "../parts/answer-form.tsx";
import { Empty, Trouble } from "../parts/notice.tsx";
import { Card, Heading, type PageProps } from "../parts/page.tsx";
import { href } from "../place.ts";
import { useAction } from "../use-action.ts";
import { usePoll } from "../use-poll.ts";

interface Sitting {
  learner: string;
  abilities: Belief[];
  /** Each item as it stood when it was served, newest first. */
  answered: { item: ItemView; score: number }[];
  served?: { item: ItemView; chance: number };
  /** Why there is no next item. */
  reason?: string;
}

const ROWS_WATCHED = 8;

function newSitting(): Sitting {
  const learner = `dashboard-${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`;
  return { learner, abilities: [], answered: [] };
}

/** Records the answer to the item served, if there is one, and gets the next. */
async function advance(bank: BankClient, sitting: Sitting, outcome?: Outcome): Promise<Sitting> {
  const { learner, served, answered, abilities } = sitting;
  // The id is the same if the visitor tries again after an error, so the answer counts once. No time is sent: a
  // visitor who tries buttons would be taken for a learner who is not trying, and move nothing.
  const response: NextRequest["response"] = served && {
    id: String(answered.length),
    item: served.item.id,
    ...outcome,
  };
  const reply = await bank.next({ learner, response });
  const [next] = reply.items;
  return {
    learner,
    abilities: [...abilities, reply.ability!],
    answered: served ? [{ item: served.item, score: reply.response?.score ?? NaN }, ...answered] : answered,
    served: next && { item: await bank.item(next.id), chance: next.p_correct! },
    reason: reply.reason,
  };
}

export function AnswerPage({ bank }: PageProps): VNode {
  const [sitting, setSitting] = useState<Sitting>();
  const action = useAction();
  const go = (from: Sitting, outcome?: Outcome): void =>
    action.run(() => advance(bank, from, outcome).then(setSitting));
  const start = (label: string): VNode => (
    <button class="primary" onClick={() => go(newSitting())}>
      {label}
    </button>
  );
  const ability = sitting?.abilities.at(-1);
  return (
    <>
      <Heading
        title="Answer items"
        lead="Take a learner's seat, and watch your ability and each item's difficulty move."
      />
      <Trouble error={action.error} />
      {!sitting || !ability ? (
        <Card title="Start as a new learner">
          <p>Your answers are real responses: they count in this bank's estimates like anyone else's.</p>
          <div class="row">{start("Start")}</div>
        </Card>
      ) : (
        <div class="columns">
          {sitting.served ? (
            <Card
              title={`Question ${sitting.answered.length + 1}`}
              note={`Your chance of a right answer: ${percent(sitting.served.chance)}`}
            >
              <AnswerForm
                key={sitting.answered.length}
                item={sitting.served.item}
                onAnswer={(outcome) => go(sitting, outcome)}
              />
            </Card>
          ) : (
            <Card title="That is all">
              <p role="status">There is no next item: {sitting.reason?.replaceAll("_", " ")}.</p>
              <div class="row">{start("Start again")}</div>
            </Card>
          )}
          <div class="stack">
            <Card
              title="Your ability"
              note={`${sitting.learner}, after ${counted(sitting.answered.length, "answer")}`}
              aside={
                <p class="figure">
                  {signed(ability.mean)} <small>{margin(ability.sd)}</small>
                </p>
              }
            >
              <BeliefChart
                of="learners"
                beliefs={sitting.abilities.map((belief, responses) => ({ ...belief, responses }))}
              />
            </Card>
            <Answered bank={bank} answered={sitting.answered} />
          </div>
        </div>
      )}
    </>
  );
}

const verdict = (score: number): string => (score >= 1 ? "Right" : score >= 0 ? "Wrong" : "Recorded");

function Answered({ bank, answered }: { bank: BankClient; answered: Sitting["answered"] }): VNode {
  const shown = answered.slice(0, ROWS_WATCHED);
  const { data: now } = usePoll(
    async () => {
      const items = await Promise.all(shown.map(({ item }) => bank.item(item.id)));
      return new Map(items.map(({ id, difficulty }) => [id, difficulty.mean]));
    },
    [answered.length],
    1000,
  );
  return (
    <Card title="The items you answered">
      <p class="unseen" role="status">
        {shown[0] && `Answer ${answered.length}: ${verdict(shown[0].score)}`}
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
            {shown.map(({ item, score }) => (
              <tr>
                <th scope="row">
                  <a href={href({ bank: bank.name, page: "item", item: item.id })}>{item.id}</a>
                </th>
                <td>
                  <span class={`tag ${score >= 1 ? "good" : score >= 0 ? "bad" : ""}`}>{verdict(score)}</span>
                </td>
                <td class="number">{signed(item.difficulty.mean, 3)}</td>
                <td class="number">{now?.has(item.id) ? signed(now.get(item.id)!, 3) : "…"}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Card>
  );
}
