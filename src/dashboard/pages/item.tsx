import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { BankClient, ItemView } from "../../client/index.ts";
import { useCanWrite } from "../access.ts";
import { BeliefChart } from "../charts/belief.tsx";
import { Legend } from "../charts/frame.tsx";
import { SuccessChart } from "../charts/success.tsx";
import { TimesChart } from "../charts/times.tsx";
import { count, duration, margin, percent, signed } from "../figures.ts";
import { Flags, OutOfService, RetireButton } from "../parts/item-actions.tsx";
import { ItemEditor } from "../parts/item-editor.tsx";
import { ItemRemoval, ItemResponses } from "../parts/item-responses.tsx";
import { Empty, ErrorNotice } from "../parts/notice.tsx";
import { Question } from "../parts/options.tsx";
import { Card, Heading, Tile, type PageProps } from "../parts/page.tsx";
import { Prior } from "../parts/prior.tsx";
import { useEdits } from "../use-edits.ts";
import { usePoll } from "../hooks.ts";

export function ItemPage({ bank, place: { item: id = "" } }: PageProps): VNode {
  const { data: item, error, reload } = usePoll(() => bank.item(id), [id], 2000);
  const [editing, setEditing] = useState(false);
  const canWrite = useCanWrite();
  return (
    <>
      <Heading title={id} lead={item?.topics?.join(" · ")}>
        {item && canWrite && (
          <>
            <button onClick={() => setEditing(true)}>Edit</button>
            <RetireButton bank={bank} item={item} onChange={reload} />
          </>
        )}
      </Heading>
      <ErrorNotice error={error} />
      {item && (
        <>
          <OutOfService bank={bank} item={item} onChange={reload} />
          <Editing {...{ bank, item, editing, setEditing }} onChange={reload} />
          <Figures item={item} />
          <Evidence bank={bank} item={item} />
          <Prior bank={bank} item={item} onChange={reload} />
          <ItemResponses bank={bank} item={item} />
          {canWrite && <ItemRemoval bank={bank} item={item} />}
        </>
      )}
    </>
  );
}

interface EditingProps {
  bank: BankClient;
  item: ItemView;
  editing: boolean;
  setEditing: (editing: boolean) => void;
  onChange: () => void;
}

function Editing({ bank, item, editing, setEditing, onChange }: EditingProps): VNode {
  const edits = useEdits(bank, item, onChange);
  if (!editing) return <Flags item={item} edits={edits} onEdit={() => setEditing(true)} />;
  const close = (): void => {
    setEditing(false);
    document.querySelector("h1")!.focus();
  };
  return <ItemEditor item={item} edits={edits} onClose={close} />;
}

function Figures({ item }: { item: ItemView }): VNode {
  const { difficulty, level, guessing, time_ms, apme } = item;
  return (
    <dl class="tiles">
      <Tile label="Difficulty" value={signed(difficulty.mean)}>
        {difficulty.sd === 0 ? "fixed" : margin(difficulty.sd)}, {level ?? "nothing known yet"}
      </Tile>
      <Tile label="Discrimination" value={item.discrimination.toFixed(2)}>
        guessing {percent(guessing)}
      </Tile>
      <Tile label="Responses" value={count(item.responses)} />
      <Tile label="Typical time" value={time_ms === null ? "–" : duration(time_ms)}>
        {typeof apme?.psi === "number" && `APME ψ ${apme.psi.toFixed(2)}`}
      </Tile>
    </dl>
  );
}

function Evidence({ bank, item }: { bank: BankClient; item: ItemView }): VNode {
  const { data: history, error } = usePoll(
    () => bank.history(item.id),
    [item.id, item.answer],
    ({ progress }) => (progress < 1 ? 0 : 2000),
  );
  const whole = history?.progress === 1;
  const reading = <Empty>Reading the log… {history && percent(history.progress)}</Empty>;
  return (
    <div class="columns" aria-busy={!whole}>
      <Card title="Question">
        <Question item={item} />
        {!item.stem && !item.passage && !item.options && <Empty>The bank has no text for this item.</Empty>}
      </Card>
      <Card title="Belief over time" aside={<Legend entries={{ expected: "Prior", items: "Estimate" }} />}>
        <ErrorNotice error={error} />
        {history ? (
          <BeliefChart of="items" beliefs={history.beliefs} now={whole ? item.difficulty : undefined} />
        ) : (
          reading
        )}
        {history && !whole && <progress value={history.progress} aria-label="Reading the log" />}
      </Card>
      <Card title="Success by ability" aside={<Legend entries={{ learners: "Observed", expected: "Expected" }} />}>
        {history?.success.length ? (
          <SuccessChart groups={history.success} />
        ) : whole ? (
          <Empty>Nobody has answered it yet.</Empty>
        ) : (
          reading
        )}
      </Card>
      <Card title="Times" aside={<Legend entries={{ learners: "Right", wrong: "Wrong" }} />}>
        {history?.times.length ? (
          <TimesChart times={history.times} />
        ) : whole ? (
          <Empty>No response has come with a time.</Empty>
        ) : (
          reading
        )}
      </Card>
    </div>
  );
}
