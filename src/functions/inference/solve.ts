import { PROFILES } from "../../coldstart/traces/profiles.ts";
import { solverPrompt } from "../../coldstart/traces/solver-prompt.ts";
import { configuredReasoner } from "../../inference/reasoner/configuration.ts";
import { REASONER_DEFAULTS } from "../../inference/reasoner/defaults.ts";
import type { ReasonerError } from "../../inference/reasoner/reasoner-error.ts";
import type { Solver } from "../../inference/reasoner/reasoner.ts";
import { requestTrace } from "../../inference/reasoner/request-trace.ts";
import { watchdog } from "../../inference/reasoner/watchdog.ts";
import type { InferenceEnv } from "./env.ts";
import type { Order, Purchase } from "./protocol.ts";

const MOST_TRACES = 8;
const watch = watchdog(REASONER_DEFAULTS.timeoutMs);
let reasoner: ReturnType<typeof configuredReasoner>;

const reasonerOf = (env: InferenceEnv): typeof reasoner => (reasoner ??= configuredReasoner(env, env.AI));

/** In the order in which they are asked: another model tells more than another profile. */
export function solversOf(env: InferenceEnv): Solver[] {
  const models = reasonerOf(env)?.models ?? [];
  return PROFILES.flatMap((profile) => models.map((model) => ({ model, profile }))).slice(0, MOST_TRACES);
}

/** One attempt at one trace. Trying again is the job's business, so that it outlives this Worker. */
export async function solve(env: InferenceEnv, { question, solver, maxTokens }: Order): Promise<Purchase> {
  const configured = reasonerOf(env);
  if (!configured?.models.includes(solver.model))
    return { tokens: 0, fault: "setup", detail: `ITEMWISE_REASONER_MODEL no longer names ${solver.model}` };
  try {
    const request = { model: solver.model, prompt: solverPrompt(question, solver.profile), maxTokens };
    const { trace, tokens } = await requestTrace(configured.endpoint, request, watch(), Date.now);
    return { trace: { ...trace, profile: solver.profile }, tokens };
  } catch (error) {
    const { tokens, fault, message, retryAfterMs } = error as ReasonerError;
    return { tokens, fault, detail: message, retryAfterMs };
  }
}
