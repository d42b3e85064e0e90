import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { BankClient, ItemView, LearnerResponse, Receipt, VoidReceipt } from "../../client/index.ts";
import { scoreOf } from "../../records/outcome.ts";
import { useCanWrite } from "../access.ts";
import { counted } from "../figures.ts";
import { firstOf } from "./paging.tsx";
import { href } from "../place.ts";
import { useAction, usePoll } from "../hooks.ts";
import { Confirm, Empty, ErrorNotice } from "./notice.tsx";
import { Card } from "./page.tsx";

const MOST_SHOWN = 50;

/** An item's stored responses, to be marked again or voided. They are read only when asked for, as that searches the log. */
export function ItemResponses({ bank, item }: { bank: BankClient; item: ItemView }): VNode {
  const [asked, setAsked] = useState<{ learner?: string }>();
  const [typed, setTyped] = useState("");
  const show = (event: Event): void => {
    event.preventDefault();
    setAsked({ learner: typed || undefined });
  };
  return (
    <Card title="Stored responses">
      <form class="row" onSubmit={show}>
        <input
          aria-label="Learner"
          placeholder="Any learner"
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        <button>Show responses</button>
      </form>
      {asked && <ResponseTable bank={bank} item={item} learner={asked.learner} />}
    </Card>
  );
}

function ResponseTable({ bank, item, learner }: { bank: BankClient; item: ItemView; learner?: string }): VNode {
  const load = (): Promise<LearnerResponse[]> => firstOf(bank.responses({ learner, item: item.id }), MOST_SHOWN);
  const { data, error, reload } = usePoll(load, [learner, item.answer, item.also_accept]);
  const action = useAction();
  const canWrite = useCanWrite();
  const change = (work: () => Promise<Receipt | VoidReceipt>): void =>
    action.run(async () => {
      const [refusal] = (await work()).rejected;
      if (refusal) throw new Error(refusal.detail);
      reload();
    });
  const mark = ({ id, at, learner, answer, max_marks = 1, min_marks }: LearnerResponse, marks: number): void =>
    change(() =>
      bank.respond({ id, at, learner, item: item.id, answer, marks, max_marks, min_marks }, { replace: true }),
    );
  const restore = (response: LearnerResponse): void =>
    change(async () => {
      const receipt = await bank.respond({ ...response, void: undefined }, { replace: true });
      if (receipt.duplicates > 0)
        throw new Error("It was scored under another key, and counts again if that is put back.");
      return receipt;
    });
  if (!data) return error ? <ErrorNotice error={error} /> : <Empty>Reading the log…</Empty>;
  if (data.length === 0) return <Empty>There are none.</Empty>;
  return (
    <>
      <ErrorNotice error={action.error ?? error} />
      <table>
        <thead>
          <tr>
            <th>Learner</th>
            <th>Answer</th>
            <th>Marks</th>
          </tr>
        </thead>
        <tbody>
          {data.map((response) => (
            <tr key={JSON.stringify(response)}>
              <th scope="row">
                {response.learner} <span class="muted">{response.at && new Date(response.at).toLocaleString()}</span>
              </th>
              <td dir="auto">{response.answer}</td>
              <td>
                <div class="row">
                  {response.void ? (
                    <span class="tag">Void</span>
                  ) : (
                    <Marks response={response} onMark={canWrite ? mark : undefined} />
                  )}
                  {canWrite && !response.void && (
                    <button onClick={() => change(() => bank.void(response))}>Void</button>
                  )}
                  {canWrite && response.void && <button onClick={() => restore(response)}>Count again</button>}
                </div>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {data.length === MOST_SHOWN && (
        <p class="muted">These are the first {MOST_SHOWN}. Name a learner to find theirs.</p>
      )}
    </>
  );
}

function Marks(props: {
  response: LearnerResponse;
  onMark?: (response: LearnerResponse, marks: number) => void;
}): VNode {
  const { response, onMark } = props;
  const { max_marks: most = 1, min_marks: least = 0 } = response;
  const marks = String(response.marks ?? scoreOf(response)! * most);
  const [typed, setTyped] = useState(marks);
  if (!onMark) return <span>{`${marks} of ${most}`}</span>;
  const save = (event: Event): void => {
    event.preventDefault();
    if (typed !== marks) onMark(response, Number(typed));
  };
  return (
    <form class="row" onSubmit={save}>
      <input
        type="number"
        required
        step="any"
        min={least}
        max={most}
        aria-label={`Marks of ${response.learner}`}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      of {most}
      {typed !== marks && <button class="primary">Save</button>}
    </form>
  );
}

export function ItemRemoval({ bank, item }: { bank: BankClient; item: ItemView }): VNode {
  const remove = async (): Promise<void> => {
    await bank.remove(item.id);
    location.replace(href({ bank: bank.name, page: "items" }));
  };
  return (
    <Card title="Remove this item">
      <p>
        This removes it with its {counted(item.responses, "response")}, also from the scores of tests. It cannot be
        undone. To keep them and only stop serving it, retire it.
      </p>
      <Confirm label="Remove" sure="Remove it for good" work={remove} />
    </Card>
  );
}
