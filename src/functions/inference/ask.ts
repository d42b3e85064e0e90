import type { Candidates } from "../../coldstart/scoring/next-request.ts";
import { PROFILES, raterName } from "../../coldstart/traces/prompts.ts";
import { configuredReasoner, type ReasonerConfiguration } from "../../inference/reasoner/configuration.ts";
import { Connection } from "../../inference/reasoner/connection.ts";
import type { ChatRequest } from "../../inference/reasoner/endpoint.ts";
import type { ReasonerError } from "../../inference/reasoner/errors.ts";
import type { InferenceEnv } from "./env.ts";
import type { Reply, RequestPermit } from "./protocol.ts";

const MOST_TRACES = 8;
let reasoner: ReasonerConfiguration | undefined;
let connection: Connection | undefined;

export const reasonerOf = (env: InferenceEnv): typeof reasoner => (reasoner ??= configuredReasoner(env, env.AI));

/** Another model tells more than another profile, so solvers come in that order. */
export function candidatesFor(
  { models, ratings }: ReasonerConfiguration,
  { asked, guided, ratingCost }: RequestPermit,
): Candidates {
  const raters = (guided ? [true, false] : [false]).flatMap((guided) => models.map((model) => ({ model, guided })));
  return {
    solvers: PROFILES.flatMap((profile) => models.map((model) => ({ model, profile }))).slice(0, MOST_TRACES),
    raters: ratings ? raters.filter((rater) => !asked.includes(raterName(rater))) : [],
    ratingCost,
  };
}

/** One attempt at one reply. Trying again is the job's business, so that it outlives this Worker. */
export async function ask(env: InferenceEnv, request: ChatRequest): Promise<Reply> {
  const configured = reasonerOf(env);
  if (!configured?.models.includes(request.model))
    return { tokens: 0, fault: "setup", detail: `ITEMWISE_REASONER_MODEL no longer names ${request.model}` };
  connection ??= new Connection(configured.endpoint, configured.timeoutMs);
  try {
    return await connection.ask({ ...request, maxTokens: Math.min(request.maxTokens, configured.maxTokens) });
  } catch (error) {
    const { tokens, fault, message, retryAfterMs } = error as ReasonerError;
    return { tokens, fault, detail: message, retryAfterMs };
  }
}
