import type { VNode } from "preact";
import type { BankClient, ItemView } from "../../client/index.ts";
import { BeliefChart } from "../charts/belief.tsx";
import { Legend } from "../charts/frame.tsx";
import { SuccessChart } from "../charts/success.tsx";
import { TimesChart } from "../charts/times.tsx";
import { count, duration, margin, percent, signed } from "../figures.ts";
import { Flags, ServiceButton } from "../parts/item-actions.tsx";
import { Empty, Trouble } from "../parts/notice.tsx";
import { OptionsChosen, Wording } from "../parts/options.tsx";
import { Card, Heading, Tile, type PageProps } from "../parts/page.tsx";
import { Prior } from "../parts/prior.tsx";
import { Tags } from "../parts/tags.tsx";
import { usePoll } from "../use-poll.ts";

export function ItemPage({ bank, place: { item: id = "" } }: PageProps): VNode {
  const { data: item, error, reload } = usePoll(() => bank.item(id), [id], 2000);
  const lead = item && (
    <>
      {item.topics?.join(" · ")} <Tags item={{ ...item, flags: [] }} />
    </>
  );
  return (
    <>
      <Heading title={id} lead={lead}>
        {item && <ServiceButton bank={bank} item={item} onChange={reload} />}
      </Heading>
      <Trouble error={error} />
      {item && (
        <>
          <Flags bank={bank} item={item} onChange={reload} />
          <Figures item={item} />
          <Evidence bank={bank} item={item} />
          <Prior bank={bank} item={item} onChange={reload} />
        </>
      )}
    </>
  );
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
  const answers = [item.answer ?? [], item.also_accept ?? []].flat();
  return (
    <div class="columns" aria-busy={!whole}>
      <Card title="Question">
        <Wording item={item} />
        {item.options?.length ? (
          <OptionsChosen item={item} />
        ) : (
          answers.length > 0 && <p>Key: {answers.join(" or ")}</p>
        )}
        {!item.stem && !item.passage && !item.options && <Empty>The bank has no text for this item.</Empty>}
      </Card>
      <Card title="Belief over time" aside={<Legend entries={{ expected: "Prior", items: "Estimate" }} />}>
        <Trouble error={error} />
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
