import type { VNode } from "preact";
import type { PredictorView, Skill } from "../../coldstart/views.ts";
import type { BankScoring } from "../../api/scoring.ts";
import { useCanWrite } from "../access.ts";
import { SkillChart } from "../charts/skill.tsx";
import { count, counted, percent, signed } from "../figures.ts";
import { Empty, ErrorNotice } from "../parts/notice.tsx";
import { Card, Heading, Tile, type PageProps } from "../parts/page.tsx";
import { href } from "../place.ts";
import { useAction, usePoll } from "../hooks.ts";

const KINDS = { starter: "Starter", uploaded: "Uploaded", bank: "The bank's own" };
const STATES = { idle: "", training: "Training…", refreshing: "Updating priors…" };
const MISSES_SHOWN = 5;

export function PredictorPage({ bank }: PageProps): VNode {
  const { data, error, reload } = usePoll(
    () => Promise.all([bank.predictor(), bank.scoring()]),
    [],
    ([{ state }, { jobs }]) => (state === "idle" && jobs.queued === 0 ? 5000 : 1000),
  );
  const canWrite = useCanWrite();
  const action = useAction();
  const [predictor, scoring] = data ?? [];
  return (
    <>
      <Heading title="Predictor" lead="It gives a new item a difficulty before anyone has answered it.">
        <span class="muted" role="status">
          {predictor && STATES[predictor.state]}
        </span>
        {canWrite && <button onClick={() => action.run(() => bank.retrain().then(reload))}>Retrain now</button>}
      </Heading>
      <ErrorNotice error={action.error ?? error} />
      {predictor && scoring && (
        <>
          <Figures predictor={predictor} scoring={scoring} />
          {scoring.detail && <p class="notice warn">{scoring.detail}</p>}
          {predictor.training && (
            <p class="notice">
              <span>
                <b>Last trained {new Date(predictor.training.finished_at).toLocaleString()}.</b>{" "}
                {predictor.training.detail}
              </span>
            </p>
          )}
          <div class="columns">
            <Card title="On held-out items" note="The predictor in use, on items that it was not fitted to.">
              <SkillView
                bank={bank.name}
                skill={predictor.held_out}
                lacking="This shows once a predictor has been tested on enough answered items with text."
              />
            </Card>
            <Card
              title="Before any response"
              note="Each item's prior as it stood then, from its text or its label, against what learners found."
            >
              <SkillView
                bank={bank.name}
                skill={predictor.before_responses}
                lacking="This shows once enough items have been scored first and answered afterwards."
              />
            </Card>
          </div>
        </>
      )}
    </>
  );
}

function Figures({ predictor, scoring }: { predictor: PredictorView; scoring: BankScoring }): VNode {
  const { kind, validated, worth_responses: worth } = predictor;
  const { jobs, tokens, inference } = scoring;
  return (
    <dl class="tiles">
      <Tile label="In use" value={kind ? KINDS[kind] : "None"}>
        {kind === null ? "none beats the bank's mean" : validated ? "validated on this bank" : "not yet validated here"}
      </Tile>
      <Tile label="A prior is worth" value={worth === null ? "–" : worth.toFixed(1)}>
        responses
      </Tile>
      <Tile label="Items scored" value={count(jobs.scored)}>
        {count(jobs.queued + jobs.solving + jobs.waiting)} to go, {count(jobs.failed)} failed
      </Tile>
      <Tile label="Reasoning tokens today" value={count(tokens.today)}>
        {inference?.models.length === 0 ? "no reasoning model is set" : `of ${count(tokens.daily_budget)}`}
      </Tile>
    </dl>
  );
}

function SkillView({ bank, skill, lacking }: { bank: string; skill: Skill | null; lacking: string }): VNode {
  if (!skill?.points.length) return <Empty>{lacking}</Empty>;
  const miss = ({ predicted, measured }: Skill["points"][number]): number => Math.abs(predicted.mean - measured.mean);
  const misses = skill.points.toSorted((a, b) => miss(b) - miss(a)).slice(0, MISSES_SHOWN);
  const figures = {
    "R²": skill.r2.toFixed(2),
    "Typical error": skill.rmse.toFixed(2),
    "Rank correlation": skill.spearman?.toFixed(2),
    "In the 90% interval": skill.coverage === null ? undefined : percent(skill.coverage),
  };
  return (
    <>
      <dl class="facts">
        {Object.entries(figures).map(([label, value]) => (
          <Tile label={label} value={value ?? "–"} />
        ))}
      </dl>
      <SkillChart bank={bank} points={skill.points} />
      <table>
        <thead>
          <tr>
            <th>Largest misses, of {counted(skill.points.length, "item")}</th>
            <th class="number">Predicted</th>
            <th class="number">Measured</th>
          </tr>
        </thead>
        <tbody>
          {misses.map(({ id, predicted, measured }) => (
            <tr key={id}>
              <th scope="row">
                <a href={href({ bank, page: "item", item: id })}>{id}</a>
              </th>
              <td class="number">{signed(predicted.mean)}</td>
              <td class="number">{signed(measured.mean)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
