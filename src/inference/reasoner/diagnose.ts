/** Has one model solve and rate one item, with no cache and no second attempt, and says what came of it. */
import { solverAnswer } from "../../coldstart/features/solver-answer.ts";
import type { Fault } from "../../coldstart/traces/requests.ts";
import { parseTrace } from "../../coldstart/traces/parse-trace.ts";
import { ratingIn, ratingPrompt, solverPrompt } from "../../coldstart/traces/prompts.ts";
import type { Item, Trace } from "../../records/item.ts";
import type { ReasonerConfiguration } from "./configuration.ts";
import { Connection, type Reply } from "./connection.ts";
import { ReasonerError } from "./errors.ts";

interface Check {
  name: "reply" | "limit" | "trace" | "answer" | "usage" | "rating";
  ok: boolean;
  found: string;
  /** What to change, if it is not ok. */
  change?: string;
}

export interface Diagnosis {
  model: string;
  /** Whether it gave a trace at all. */
  works: boolean;
  checks: Check[];
  /** What the trace and the rating cost together, prompts included. Null without a trace. */
  tokens: number | null;
  seconds: number;
}

const ITEM: Item = {
  id: "doctor",
  stem: "After a rise of 20%, a ticket costs 54 euros. What did it cost before the rise?",
  options: ["34 euros", "43.20 euros", "45 euros", "64.80 euros"].map((text, at) => ({ key: "ABCD"[at], text })),
  answer: "C",
};

const passed = (name: Check["name"], found: string): Check => ({ name, ok: true, found });
const failed = (name: Check["name"], found: string, change: string): Check => ({ name, ok: false, found, change });

function traceChecks(trace: Trace, roomy: boolean): Check[] {
  const { think, answer, truncated } = parseTrace(trace);
  const { option, correct } = solverAnswer(ITEM, answer);
  const more = roomy
    ? "Raise ITEMWISE_REASONER_MAX_TOKENS, or the server's own limit on a reply."
    : "Give the model a longer context.";
  const stronger = "Its traces may say little about difficulty, and its flags on keys less. Use a stronger model.";
  const stated =
    option === null ? "It chose no option that could be read." : `It chose ${option}, and the key is ${ITEM.answer}.`;
  return [
    truncated
      ? failed("trace", "The trace was cut off.", more)
      : passed(
          "trace",
          think
            ? "The trace is whole, and shows the model's thinking."
            : "The trace is a whole solution, with no thinking shown.",
        ),
    ...(truncated
      ? []
      : [correct ? passed("answer", "It chose the right option.") : failed("answer", stated, stronger)]),
    trace.tokens === undefined
      ? failed(
          "usage",
          "The server reports no token counts, so costs are estimated from the text.",
          "Turn its usage reports on if the model hides its thinking.",
        )
      : passed("usage", `The trace took ${trace.tokens} tokens.`),
  ];
}

export async function diagnose(
  { endpoint, maxTokens, timeoutMs, ratings }: ReasonerConfiguration,
  model: string,
  fixes: Record<Fault, string>,
): Promise<Diagnosis> {
  const began = Date.now();
  const connection = new Connection(endpoint, timeoutMs);
  const ask = (prompt: string): Promise<Reply | ReasonerError> =>
    connection.ask({ model, prompt, maxTokens }).catch((error: ReasonerError) => error);
  const refused = (name: Check["name"], { message, fault }: ReasonerError): Check =>
    failed(name, `${message}.`, `${fixes[fault]}.`);
  const seconds = (): number => (Date.now() - began) / 1000;

  const solved = await ask(solverPrompt(ITEM, "direct"));
  if (solved instanceof ReasonerError)
    return { model, works: false, checks: [refused("reply", solved)], tokens: null, seconds: seconds() };
  const room = connection.room.get(model);
  const fitted = `It refuses requests for ${maxTokens} tokens, so they are cut to about ${room}, prompt included.`;
  const checks = [
    passed("reply", "The endpoint answers."),
    passed("limit", room ? fitted : `It takes requests for ${maxTokens} tokens.`),
    ...traceChecks(solved.trace, room === undefined),
  ];

  const rated = ratings ? await ask(ratingPrompt(ITEM)) : undefined;
  if (rated instanceof ReasonerError) checks.push(refused("rating", rated));
  else if (rated) {
    const value = ratingIn(rated.trace);
    checks.push(
      value === undefined
        ? failed(
            "rating",
            "Asked for a rating, it gave none that could be read.",
            "Set ITEMWISE_REASONER_RATINGS=off to save those tokens.",
          )
        : passed("rating", `It rated the item ${value} out of 100.`),
    );
  }
  return { model, works: true, checks, tokens: solved.tokens + (rated?.tokens ?? 0), seconds: seconds() };
}
