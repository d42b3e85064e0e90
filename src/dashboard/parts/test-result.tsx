import type { VNode } from "preact";
import type { BankClient, SessionView } from "../../client/index.ts";
import { counted, margin, percent, signed } from "../figures.ts";
import { href } from "../place.ts";
import { usePoll } from "../hooks.ts";
import { ErrorNotice } from "./notice.tsx";
import { Card, Tile } from "./page.tsx";

const REASONS = new Map(
  Object.entries({
    precision: "The score was precise enough",
    cut: "The decision was clear",
    max_items: "It reached its full length",
    max_exposure: "The items left had been used too often",
    max_new_share: "Only unmeasured items were left",
    bank_used_up: "No item was left",
    topics_used_up: "No item was left in its topics",
    candidates_used_up: "None of the items asked for was left",
  }),
);

export const whyEnded = (reason = ""): string => REASONS.get(reason) ?? reason.replaceAll("_", " ");

export function Decision({ decision }: Pick<SessionView, "decision">): VNode {
  if (decision === null) return <>–</>;
  return <span class={`tag ${decision === "pass" ? "good" : "bad"}`}>{decision === "pass" ? "Pass" : "Fail"}</span>;
}

export function Verdict({ score }: { score?: number | null }): VNode {
  if (typeof score !== "number") return <span class="tag">{score === null ? "Not answered" : "Recorded"}</span>;
  const [tone, text] = score === 1 ? ["good", "Right"] : score === 0 ? ["bad", "Wrong"] : ["warn", percent(score)];
  return <span class={`tag ${tone}`}>{text}</span>;
}

/** One test's record. It is read again while it is shown, as a corrected key changes it. */
export function TestResult({ bank, learner, session }: { bank: BankClient; learner: string; session: string }): VNode {
  const { data: test, error } = usePoll(() => bank.session(learner, session), [learner, session], 3000);
  if (!test) return <ErrorNotice error={error} />;
  const { decision, cut, reason, done, length, items } = test;
  const scored = items.filter((item) => item.scored && item.score !== null);
  const right = scored.filter(({ score }) => score === 1).length;
  return (
    <>
      <ErrorNotice error={error} />
      <dl class="tiles">
        {decision !== null && (
          <Tile label="Decision" value={decision === "pass" ? "Pass" : "Fail"}>
            {cut !== undefined && `the pass mark is ${signed(cut)}`}
            {reason !== "cut" && ". The test ended before this was certain"}
          </Tile>
        )}
        <Tile label="Score" value={scored.length > 0 ? signed(test.score) : "–"}>
          {scored.length > 0 && `${margin(test.standard_error)} logits`}
        </Tile>
        <Tile label="Right" value={`${right} of ${scored.length}`}>
          {length > scored.length && `and ${counted(length - scored.length, "unscored item")}`}
        </Tile>
      </dl>
      <Card title="The test's items" note={done ? `${whyEnded(reason)}.` : "The test is not finished."}>
        <table>
          <thead>
            <tr>
              <th>Item</th>
              <th>Answer</th>
              <th>Outcome</th>
              <th class="number">Difficulty</th>
            </tr>
          </thead>
          <tbody>
            {items.map(({ id, answer, score, scored: counts, voided, parameters }) => (
              <tr key={id}>
                <th scope="row">
                  <a href={href({ bank: bank.name, page: "item", item: id })}>{id}</a>
                </th>
                <td dir="auto">{answer}</td>
                <td>
                  {voided ? <span class="tag">Void</span> : <Verdict score={score} />}{" "}
                  {!counts && <span class="tag">Unscored</span>}
                </td>
                <td class="number">{signed(parameters.b)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </Card>
    </>
  );
}
