import { backOff } from "../../pacing.ts";
import type { Random } from "../../maths/random.ts";
import { reservedTokens, SLOW_ATTEMPTS } from "../../coldstart/traces/requests.ts";
import { ratingIn, ratingPrompt, solverPrompt, type Question, type Solver } from "../../coldstart/traces/prompts.ts";
import type { Trace } from "../../records/item.ts";
import { sha256 } from "../sha256.ts";
import { Connection, type Reply } from "./connection.ts";
import { REASONER_DEFAULTS } from "./defaults.ts";
import type { ChatRequest, Endpoint } from "./endpoint.ts";
import type { ReasonerError } from "./errors.ts";
import { TokenBudget } from "./token-budget.ts";

export interface CachedTrace {
  trace: Trace;
  /** The limit that it was asked for under. */
  maxTokens: number;
}

export interface TraceCache {
  get(key: string): Promise<CachedTrace | undefined>;
  put(key: string, entry: CachedTrace): Promise<void>;
}

export interface Clock {
  now(): number;
  sleep(ms: number): Promise<void>;
}

export interface ReasonerSettings {
  endpoint: Endpoint;
  cache?: TraceCache;
  budget?: TokenBudget;
  maxTokens?: number;
  /** How long a request may be silent. */
  timeoutMs?: number;
  clock?: Clock;
  random?: Random;
  onRetry?: (error: ReasonerError, waitMs: number) => void;
}

const FIRST_WAIT_MS = 1000;
const LONGEST_BACKOFF_MS = 60_000;
/** Asked to wait longer than this, the reasoner reports it and does not sit it out. */
const LONGEST_WAIT_MS = 600_000;

const systemClock: Clock = {
  now: () => Date.now(),
  sleep: (ms) => new Promise((resolve) => setTimeout(resolve, ms)),
};

/**
 * Gets traces and ratings from an endpoint, and pays for each at most once. `tokens` is what one cost now, failed
 * attempts included: 0 from the cache. Throws `ReasonerError` when the endpoint or the budget gives no reply.
 */
export class Reasoner {
  private readonly maxTokens: number;
  private readonly budget: TokenBudget;
  private readonly clock: Clock;
  private readonly connection: Connection;
  private readonly underWay = new Map<string, Promise<Reply>>();
  /** A `Retry-After` holds back every request, not only the one that got it. */
  private quietUntil = 0;

  constructor(private readonly settings: ReasonerSettings) {
    const { endpoint, timeoutMs = REASONER_DEFAULTS.timeoutMs } = settings;
    this.maxTokens = settings.maxTokens ?? REASONER_DEFAULTS.maxTokens;
    this.budget = settings.budget ?? new TokenBudget();
    this.clock = settings.clock ?? systemClock;
    this.connection = new Connection(endpoint, timeoutMs, () => this.clock.now());
  }

  async solve(question: Question, { model, profile }: Solver): Promise<Reply> {
    const { trace, tokens } = await this.ask(model, solverPrompt(question, profile));
    return { trace: { ...trace, profile }, tokens };
  }

  /** `value` is undefined if the reply held no rating. */
  async rate(question: Question, model: string): Promise<{ value: number | undefined; tokens: number }> {
    const { trace, tokens } = await this.ask(model, ratingPrompt(question));
    return { value: ratingIn(trace), tokens };
  }

  private async ask(model: string, prompt: string): Promise<Reply> {
    const key = await sha256(JSON.stringify([this.settings.endpoint.identity, model, prompt]));
    const shared = this.underWay.get(key);
    if (shared) return { ...(await shared), tokens: 0 };
    const reply = this.fromCacheOrEndpoint(key, { model, prompt, maxTokens: this.maxTokens });
    this.underWay.set(key, reply);
    return reply.finally(() => this.underWay.delete(key));
  }

  private async fromCacheOrEndpoint(key: string, request: ChatRequest): Promise<Reply> {
    const { cache } = this.settings;
    const { maxTokens } = request;
    const kept = await cache?.get(key);
    if (kept && !(kept.trace.truncated && kept.maxTokens < maxTokens)) return { trace: kept.trace, tokens: 0 };
    const reply = await this.withRetries(request);
    await cache?.put(key, { trace: reply.trace, maxTokens });
    return reply;
  }

  private async withRetries(request: ChatRequest): Promise<Reply> {
    const { random = Math.random, onRetry } = this.settings;
    const { clock } = this;
    let [wasted, timeouts] = [0, 0];
    for (let attempt = 1; ; attempt++) {
      let settle: ((cost: number) => void) | undefined;
      try {
        settle = await this.budget.reserve(reservedTokens(request));
        while (clock.now() < this.quietUntil) await clock.sleep(this.quietUntil - clock.now());
        const { trace, tokens } = await this.connection.ask(request);
        settle(tokens);
        return { trace, tokens: tokens + wasted };
      } catch (thrown) {
        const error = thrown as ReasonerError;
        settle?.(error.tokens);
        wasted = error.tokens += wasted;
        const { fault, retryAfterMs = 0 } = error;
        const passing = fault === "busy" || (fault === "slow" && ++timeouts < SLOW_ATTEMPTS);
        if (!passing || attempt >= REASONER_DEFAULTS.attempts || retryAfterMs > LONGEST_WAIT_MS) throw error;
        this.quietUntil = Math.max(this.quietUntil, clock.now() + retryAfterMs);
        const backoff = backOff(attempt - 1, FIRST_WAIT_MS, LONGEST_BACKOFF_MS) * (0.5 + random() / 2);
        const wait = Math.max(backoff, retryAfterMs);
        onRetry?.(error, wait);
        await clock.sleep(wait);
      }
    }
  }
}
