import { estimatedTokens, reservedTokens } from "../../coldstart/traces/requests.ts";
import { parseTrace } from "../../coldstart/traces/parse-trace.ts";
import type { Trace } from "../../records/item.ts";
import { LIMITS } from "../../records/limits.ts";
import { Completion, readReply } from "./completion.ts";
import type { ChatRequest, Endpoint } from "./endpoint.ts";
import { ReasonerError, sizeRefusal } from "./errors.ts";
import { watchdog, type Watch } from "./watchdog.ts";

export interface Reply {
  trace: Trace;
  /** What it cost, prompt included. */
  tokens: number;
}

const LONGEST_MESSAGE = 400;
/** No model's tokens average more, so a longer reply has ignored its limit. */
const MOST_CHARACTERS_PER_TOKEN = 8;
/** A request is not made smaller than this to fit an endpoint. */
const LEAST_TOKENS = 256;

const longestReply = ({ maxTokens }: ChatRequest): number =>
  Math.min(MOST_CHARACTERS_PER_TOKEN * maxTokens, LIMITS.traceLength);

function traceOf(completion: Completion, request: ChatRequest): Trace {
  const { text, reasoning, finish, writtenTokens } = completion;
  const { model, maxTokens } = request;
  const longest = longestReply(request);
  // Workers AI gives no reason for stopping, so there the count tells.
  const cutOff = finish ? /length|max_tokens/i.test(finish) : (writtenTokens ?? 0) >= maxTokens;
  if (finish === "content_filter") throw new ReasonerError("item", "filtered out its reply");
  if (!cutOff && (text + reasoning).trim() === "") throw new ReasonerError("item", "sent an empty reply");
  const trace: Trace = { model, text: text.slice(0, longest) };
  if (reasoning) trace.reasoning = reasoning.slice(0, longest);
  if (cutOff || completion.length > longest || parseTrace(trace).truncated) trace.truncated = true;
  if (writtenTokens ?? cutOff) trace.tokens = writtenTokens ?? maxTokens;
  return trace;
}

/** The server's counts, unless the reply is too long for them to be true. Otherwise an estimate. */
function costOf({ promptTokens, writtenTokens, length }: Completion, { prompt, maxTokens }: ChatRequest): number {
  const counted = writtenTokens ?? Math.min(estimatedTokens(length), maxTokens);
  const credible = length <= MOST_CHARACTERS_PER_TOKEN * Math.max(counted, maxTokens);
  return (promptTokens ?? estimatedTokens(prompt.length)) + (credible ? counted : estimatedTokens(length));
}

/** Sends requests to one endpoint, and learns how large they may be. Trying again is the caller's business. */
export class Connection {
  /** By model, once it has refused a larger request: the tokens that a prompt and its reply may take together. */
  readonly room = new Map<string, number>();
  private readonly watch: () => Watch;

  constructor(
    private readonly endpoint: Endpoint,
    timeoutMs: number,
    private readonly now: () => number = Date.now,
  ) {
    this.watch = watchdog(timeoutMs);
  }

  /** One reply. A request that is refused for its size is sent again, smaller. Throws only `ReasonerError`. */
  async ask({ model, prompt, maxTokens: wanted }: ChatRequest): Promise<Reply> {
    const promptTokens = reservedTokens({ prompt, maxTokens: 0 });
    // The limit may be on the reply alone, so a long prompt is not at first given less than half of it.
    const within = (room: number): number => Math.floor(Math.max(room - promptTokens, room / 2));
    let maxTokens = Math.min(wanted, within(this.room.get(model) ?? Infinity));
    for (let shrunk = false; ; shrunk = true) {
      try {
        const reply = await this.attempt({ model, prompt, maxTokens });
        if (shrunk) this.room.set(model, promptTokens + maxTokens);
        return reply;
      } catch (thrown) {
        const error = thrown as ReasonerError;
        const refusal = error.tokens === 0 && sizeRefusal(error.message);
        if (!refusal) throw error;
        const stated = within(refusal.limit ?? Infinity);
        maxTokens = stated < maxTokens ? stated : Math.floor(maxTokens / 2);
        if (maxTokens < LEAST_TOKENS) throw error;
      }
    }
  }

  private async attempt(request: ChatRequest): Promise<Reply> {
    const completion = new Completion();
    const { signal, heard, end } = this.watch();
    try {
      const response = await this.endpoint.send(request, signal);
      await readReply(response, completion, { now: this.now(), longest: longestReply(request), heard });
      return { trace: traceOf(completion, request), tokens: costOf(completion, request) };
    } catch (thrown) {
      const error = this.described(
        signal.aborted ? new ReasonerError("slow", (signal.reason as Error).message) : thrown,
      );
      if (completion.length > 0 || completion.writtenTokens) error.tokens = costOf(completion, request);
      // A model may think in silence, and what it spent is then never reported.
      if (error.fault === "slow") error.tokens = Math.max(error.tokens, reservedTokens(request));
      throw error;
    } finally {
      end();
    }
  }

  /** The failure as a sentence on one line, without the key. */
  private described(thrown: unknown): ReasonerError {
    const { message, cause } = thrown as Error;
    const detail = cause instanceof Error ? cause.message || String((cause as { code?: string }).code) : message;
    const error =
      thrown instanceof ReasonerError ? thrown : new ReasonerError("busy", `could not be reached (${detail})`);
    const { secret } = this.endpoint;
    const safe = (secret ? error.message.replaceAll(secret, "[key]") : error.message).slice(0, LONGEST_MESSAGE);
    return new ReasonerError(
      error.fault,
      `The reasoner ${safe.replace(/[\s\p{Cc}]+/gu, " ").trim()}`,
      error.retryAfterMs,
    );
  }
}
