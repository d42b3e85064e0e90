import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { BankClient, ItemView } from "../../client/index.ts";
import { Interval } from "../charts/belief.tsx";
import { margin, signed } from "../figures.ts";
import { Flags, OutOfService, RetireButton } from "../parts/item-actions.tsx";
import { ErrorNotice } from "../parts/notice.tsx";
import { Question } from "../parts/options.tsx";
import { Card, Heading, type PageProps } from "../parts/page.tsx";
import { Prior } from "../parts/prior.tsx";
import { href } from "../place.ts";
import { useAction, usePoll } from "../hooks.ts";
import { useEdits } from "../use-edits.ts";

const EXAMPLE = {
  question: `A shop raises a price by 25%, then cuts the new price by 20%. What is the overall change?
A) Up 5%
B) None
C) Down 5%
D) Up 45%
ANSWER: B`,
  trace: `<think>The problem says a price goes up by 25% and then down by 20%. Percentage changes multiply, because the second applies to the new price. First, I'll turn each change into a multiplier. 1.25 × 0.8 = 1. Wait, hold on. Maybe the cut is meant to be 20% of the original price? The question says it cuts the new price. Let me double-check with a price of 100. 100 becomes 125, and 125 − 25 = 100.</think>The final answer is B.`,
};

export function PastePage({ bank }: PageProps): VNode {
  const [typed, setTyped] = useState({ question: "", trace: "" });
  const [draft, setDraft] = useState(true);
  const [id, setId] = useState<string>();
  const action = useAction();
  const submit = (event: Event): void => {
    event.preventDefault();
    action.run(async () => {
      setId(undefined);
      const { pastedItem } = await import("../reading.ts");
      const item = await pastedItem(typed.question, typed.trace);
      await bank.submit({ ...item, retired: draft });
      setId(item.id);
    });
  };
  const box = (name: keyof typeof typed, label: string, hint: string): VNode => (
    <label class="field">
      {label}
      <textarea
        rows={7}
        required={name === "question"}
        placeholder={hint}
        value={typed[name]}
        onInput={(event) => setTyped({ ...typed, [name]: event.currentTarget.value })}
      />
    </label>
  );
  return (
    <>
      <Heading
        title="Score an item"
        lead="Paste a question, and see how hard it looks before anyone has answered it."
      />
      <form class="card" onSubmit={submit}>
        <div class="columns">
          {box(
            "question",
            "Question",
            "The question, any options A), B), … and a last line such as ANSWER: B. GIFT, JSON and XML are read too",
          )}
          {box("trace", "Trace (optional)", "A reasoning model's solution, with its thinking")}
        </div>
        <div class="row">
          <button class="primary">Score it</button>
          <button type="button" onClick={() => setTyped(EXAMPLE)}>
            Use an example
          </button>
          <label class="row">
            <input type="checkbox" checked={draft} onChange={() => setDraft(!draft)} />
            Save it as retired, so that it is not served and no trace is bought for it
          </label>
        </div>
        <ErrorNotice error={action.error} />
      </form>
      {id !== undefined && <Scored key={id} bank={bank} id={id} />}
    </>
  );
}

function Scored({ bank, id }: { bank: BankClient; id: string }): VNode {
  const {
    data: item,
    error,
    reload,
  } = usePoll(
    () => bank.item(id),
    [id],
    ({ scoring }) => (scoring.state === "queued" ? 250 : 2000),
  );
  return item ? <Scores bank={bank} item={item} reload={reload} /> : <ErrorNotice error={error} />;
}

function Scores({ bank, item, reload }: { bank: BankClient; item: ItemView; reload: () => void }): VNode {
  const edits = useEdits(bank, item, reload);
  const { id, difficulty, level, scoring } = item;
  const pending = scoring.scored_at === undefined && scoring.state === "queued";
  return (
    <>
      <OutOfService bank={bank} item={item} onChange={reload} />
      <Flags item={item} edits={edits} />
      <div class="columns">
        <Card title="Its difficulty" aside={<RetireButton bank={bank} item={item} onChange={reload} />}>
          <p class="figure large" role="status">
            {pending ? (
              "Scoring…"
            ) : (
              <>
                {level === null ? "No prediction" : `Looks ${level}`}: {signed(difficulty.mean)}{" "}
                <small>{margin(difficulty.sd)}</small>
              </>
            )}
          </p>
          <Interval belief={difficulty} />
          <p class="sides" aria-hidden="true">
            <span>easier</span> <span>harder</span>
          </p>
          <p class="muted">
            Saved as <a href={href({ bank: bank.name, page: "item", item: id })}>{id}</a>
            {item.retired ? ", retired." : ", in service."}
          </p>
        </Card>
        <Card title="As it was read">
          <Question item={item} />
        </Card>
      </div>
      <Prior bank={bank} item={item} onChange={reload} />
    </>
  );
}
