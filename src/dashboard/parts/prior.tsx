import type { VNode } from "preact";
import type { BankClient, ItemView } from "../../client/index.ts";
import type { Explanation } from "../../coldstart/views.ts";
import { useCanWrite } from "../access.ts";
import { counted, margin, percent, signed } from "../figures.ts";
import { useAction, usePoll } from "../hooks.ts";
import { ErrorNotice } from "./notice.tsx";
import { Card } from "./page.tsx";
import { Traces } from "./traces.tsx";

const SOURCE_NAMES = {
  starter: "the starter predictor",
  uploaded: "the uploaded predictor",
  bank: "the bank's own predictor",
  label: "its label",
  facility: "its facility",
};

const GROUP_NAMES = new Map(
  Object.entries({
    embedding: "Meaning of the text",
    structure: "Shape of the item",
    item_words: "Words of the item",
    option_words: "Words of the options",
    length: "Length of the traces",
    episodes: "Mix of episodes",
    transitions: "Order of episodes",
    style: "Style of the traces",
    agreement: "Solvers' answers",
    trace_words: "Words of the traces",
    ratings: "Ratings",
    interactions: "Text and traces together",
  }),
);

const UNFINISHED: Partial<Record<ItemView["scoring"]["state"], string>> = {
  queued: "It is in line to be scored.",
  solving: "A reasoning model is solving it.",
  waiting: "Scoring is waiting.",
  failed: "Scoring failed.",
};

const MOST_CONTRIBUTIONS = 8;

function originOf({ prior, scoring }: ItemView): string {
  if (prior.source === "parameters") return "Given with the item.";
  if (prior.source === "default") return "Nothing predicts it, so it starts where the bank's other items lie.";
  const from = scoring.from.map((source) => SOURCE_NAMES[source]).join(" and ");
  const traces = scoring.traces > 0 ? `, with ${counted(scoring.traces, "trace")}` : "";
  return `From ${from}${traces}. ${prior.validated ? "Validated" : "Not yet validated"} on this bank.`;
}

/** What was believed of an item before any response, why, and the traces behind it. */
export function Prior({ bank, item, onChange }: { bank: BankClient; item: ItemView; onChange: () => void }): VNode {
  const { id, prior, scoring } = item;
  // The server labels the traces anew for each request, so it is asked only when the scoring has changed.
  const { data, error } = usePoll(
    async () => (scoring.scored_at === undefined ? null : bank.explanation(id)),
    [id, scoring.scored_at, scoring.from, prior.source === "predictor" && prior.mean.toFixed(1)],
  );
  const canWrite = useCanWrite();
  const retry = useAction();
  const figure = (
    <p class="figure">
      {signed(prior.mean)} <small>{margin(prior.sd)}</small>
    </p>
  );
  return (
    <div class={data?.traces.length ? "columns narrow-first" : "stack"}>
      <Card title="Prior" note={originOf(item)} aside={figure}>
        {UNFINISHED[scoring.state] && (
          <p class={`notice ${scoring.state === "failed" ? "bad" : ""}`} role="status">
            <span>
              {UNFINISHED[scoring.state]} {scoring.detail}
            </span>
            {canWrite && scoring.state === "failed" && (
              <button onClick={() => retry.run(() => bank.rescore([id]).then(onChange))}>Try again</button>
            )}
          </p>
        )}
        <ErrorNotice error={retry.error ?? error} />
        {data && prior.source === "predictor" && <Contributions explanation={data} />}
        {scoring.help.length > 0 && (
          <ul class="help">
            {scoring.help.map((help) => (
              <li>{help}</li>
            ))}
          </ul>
        )}
      </Card>
      {data && data.traces.length > 0 && <Traces traces={data.traces} />}
    </div>
  );
}

function Contributions({ explanation: { baseline, contributions } }: { explanation: Explanation }): VNode {
  const shown = contributions.slice(0, MOST_CONTRIBUTIONS).filter(({ effect }) => Math.abs(effect) >= 0.005);
  const reach = Math.max(0.25, ...shown.map(({ effect }) => Math.abs(effect)));
  return (
    <table class="contributions">
      <tbody>
        <tr>
          <th scope="row">The bank's average item</th>
          <td class="sides" aria-hidden="true">
            <span>easier</span> <span>harder</span>
          </td>
          <td class="number">{signed(baseline)}</td>
        </tr>
        {shown.map(({ group, effect }) => (
          <tr>
            <th scope="row">{GROUP_NAMES.get(group) ?? group.replaceAll("_", " ")}</th>
            <td class="push">
              <span
                class={effect < 0 ? "bar easier" : "bar harder"}
                style={{ width: percent(Math.abs(effect) / reach / 2) }}
              />
            </td>
            <td class="number">{signed(effect)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
