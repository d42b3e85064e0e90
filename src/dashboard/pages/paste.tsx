import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { ItemwiseError, type BankClient, type Item } from "../../client/index.ts";
import { Interval } from "../charts/belief.tsx";
import { margin, signed } from "../figures.ts";
import { Flags, ServiceButton } from "../parts/item-actions.tsx";
import { Trouble } from "../parts/notice.tsx";
import { OptionsChosen, Wording } from "../parts/options.tsx";
import { Card, Heading, type PageProps } from "../parts/page.tsx";
import { Prior } from "../parts/prior.tsx";
import { href } from "../place.ts";
import { useAction } from "../use-action.ts";
import { usePoll } from "../use-poll.ts";

const EXAMPLE = {
  question: `A shop raises a price by 25%, then cuts the new price by 20%. What is the overall change?
A) Up 5%
B) None
C) Down 5%
D) Up 45%
ANSWER: B`,
  trace: `<think>The problem says a price goes up by 25% and then down by 20%. Percentage changes multiply, because the second applies to the new price. First, I'll turn each change into a multiplier. 1.25 × 0.8 = 1. Wait, hold on. Maybe the cut is meant to be 20% of the original price? The question says it cuts the new price. Let me double-check with a price of 100. 100 becomes 125, and 125 − 25 = 100.</think>The final answer is B.`,
};

/** Adds an item unless the bank has it, so that pasting never overwrites. */
async function add(bank: BankClient, item: Item): Promise<void> {
  try {
    await bank.item(item.id);
  } catch (error) {
    if (!(error instanceof ItemwiseError && error.status === 404)) throw error;
    await bank.submit(item);
  }
}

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
      await add(bank, { ...item, retired: draft });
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
          {box("question", "Question", "Plain text, GIFT, JSON or XML; or options A), B), … and a line ANSWER: B")}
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
        <Trouble error={action.error} />
      </form>
      {id !== undefined && <Scored key={id} bank={bank} id={id} />}
    </>
  );
}

function Scored({ bank, id }: { bank: BankClient; id: string }): VNode {
  const polled = usePoll(
    () => bank.item(id),
    [id],
    ({ scoring }) => (scoring.state === "queued" ? 250 : 2000),
  );
  const { data: item, error, reload } = polled;
  if (!item) return <Trouble error={error} />;
  const { difficulty, level, scoring } = item;
  const pending = scoring.scored_at === undefined && scoring.state === "queued";
  return (
    <>
      <Flags bank={bank} item={item} onChange={reload} />
      <div class="columns">
        <Card title="Its difficulty" aside={<ServiceButton bank={bank} item={item} onChange={reload} />}>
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
          <Wording item={item} />
          {item.options?.length ? (
            <OptionsChosen item={item} />
          ) : (
            item.answer !== undefined && <p>Key: {item.answer}</p>
          )}
        </Card>
      </div>
      <Prior bank={bank} item={item} onChange={reload} />
    </>
  );
}
