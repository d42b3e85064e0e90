import type { VNode } from "preact";
import type { ImportAnswer, ImportQuestion } from "../../client/import-file.ts";
import { count, counted } from "../figures.ts";
import { Card } from "../parts/page.tsx";
import { BadRows, type BadRow } from "./bad-rows.tsx";
import { describeTexts, inPageWords, type Texts } from "./fields.ts";
import type { Check } from "./use-check.ts";

interface Props {
  check: Check;
  texts: Texts;
  /** The answers given so far. */
  decided: ImportAnswer[];
  onAnswer: (answer: ImportAnswer) => void;
  onRethink: () => void;
}

/** What a file holds and what importing it would do, or else what is wrong with it. */
export function Findings({ check: { checked, error, read }, texts, decided, onAnswer, onRethink }: Props): VNode {
  const reading = read !== undefined && <span class="muted">Reading… {read > 0 && count(read)}</span>;
  const { rows, complete } = (error ?? {}) as { rows?: BadRow[]; complete?: boolean };
  if (!checked)
    return (
      <Card title={error ? "The file cannot be read yet" : "What is in it"} aside={reading}>
        {error && (
          <p class="notice bad" role="alert">
            {rows
              ? `${complete ? "" : "At least "}${counted(rows.length, "row")} cannot be read. Mend the file, or say how to read it.`
              : inPageWords(error.message)}
          </p>
        )}
        {rows && <BadRows rows={rows} />}
      </Card>
    );
  const { contents, effects, plan } = checked;
  const lines = (sentences: string[]): VNode => (
    <ul class="help plain" role="status">
      {sentences.map((line) => (
        <li>{inPageWords(line)}</li>
      ))}
    </ul>
  );
  return (
    <div class="stack" aria-busy={read !== undefined}>
      <Card title="What is in it" aside={reading}>
        {lines([...contents, ...describeTexts(texts)])}
      </Card>
      <Card title="What importing it would do">
        {plan.questions.length > 0 ? <Question question={plan.questions[0]} onAnswer={onAnswer} /> : lines(effects)}
        {decided.length > 0 && (
          <p class="row muted">
            You said: {decided.map(({ label }) => `${label}.`).join(" ")} <button onClick={onRethink}>Change</button>
          </p>
        )}
        {plan.questions.length === 0 && plan.rejected > 0 && <BadRows rows={plan.rejections} />}
      </Card>
    </div>
  );
}

function Question({ question, onAnswer }: { question: ImportQuestion; onAnswer: Props["onAnswer"] }): VNode {
  return (
    <>
      <p class="notice warn" role="alert">
        {inPageWords(question.text)}
      </p>
      <div class="stack tight answers">
        {question.answers.map((answer) => (
          <button onClick={() => onAnswer(answer)}>{answer.label}</button>
        ))}
      </div>
    </>
  );
}
