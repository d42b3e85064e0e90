import { parseTrace } from "../../coldstart/traces/parse-trace.ts";
import type { Trace } from "../../records/item.ts";
import { LIMITS } from "../../records/limits.ts";
import { Completion } from "./completion.ts";
import type { Endpoint, SolverRequest } from "./endpoint.ts";
import { estimatedTokens } from "./estimated-tokens.ts";
import { readReply } from "./read-reply.ts";
import { ReasonerError } from "./reasoner-error.ts";
import type { Watch } from "./watchdog.ts";

const LONGEST_MESSAGE = 400;

function traceOf(completion: Completion, { model, maxTokens }: SolverRequest): Trace {
  const { text, reasoning, finish, writtenTokens } = completion;
  // Workers AI gives no reason for stopping, so there the count tells.
  const cutOff = finish ? finish === "length" : (writtenTokens ?? 0) >= maxTokens;
  if (finish === "content_filter") throw new ReasonerError("item", "filtered out its reply");
  if (!cutOff && (text + reasoning).trim() === "") throw new ReasonerError("item", "sent an empty reply");
  const trace: Trace = { model, text: text.slice(0, LIMITS.traceLength) };
  if (reasoning) trace.reasoning = reasoning.slice(0, LIMITS.traceLength);
  if (cutOff || completion.length > LIMITS.traceLength || parseTrace(trace).truncated) trace.truncated = true;
  if (writtenTokens ?? cutOff) trace.tokens = writtenTokens ?? maxTokens;
  return trace;
}

/** One attempt at one trace. `tokens` is its cost, prompt included. Throws only `ReasonerError`. */
export async function requestTrace(
  endpoint: Endpoint,
  request: SolverRequest,
  watch: Watch,
  now: () => number,
): Promise<{ trace: Trace; tokens: number }> {
  const completion = new Completion();
  const cost = (): number =>
    (completion.promptTokens ?? estimatedTokens(request.prompt.length)) +
    (completion.writtenTokens ?? Math.min(estimatedTokens(completion.length), request.maxTokens));
  try {
    await readReply(await endpoint.send(request, watch.signal), completion, now(), watch.heard);
    return { trace: traceOf(completion, request), tokens: cost() };
  } catch (thrown) {
    const { message, cause } = (watch.signal.reason ?? thrown) as Error;
    const { fault, retryAfterMs } = thrown instanceof ReasonerError ? thrown : new ReasonerError("busy", "");
    const detail = cause instanceof Error ? cause.message || String((cause as { code?: string }).code) : message;
    const what = thrown instanceof ReasonerError || watch.signal.aborted ? message : `could not be reached (${detail})`;
    const safe = (endpoint.secret ? what.replaceAll(endpoint.secret, "[key]") : what).slice(0, LONGEST_MESSAGE);
    const error = new ReasonerError(fault, `The reasoner ${safe.replace(/[\s\p{Cc}]+/gu, " ").trim()}`, retryAfterMs);
    if (completion.length > 0 || completion.writtenTokens) error.tokens = cost();
    throw error;
  } finally {
    watch.end();
  }
}
