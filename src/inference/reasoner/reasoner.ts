import type { Random } from "../../maths/random.ts";
import type { Profile } from "../../coldstart/traces/profiles.ts";
import type { Question } from "../../coldstart/traces/question-text.ts";
import { solverPrompt } from "../../coldstart/traces/solver-prompt.ts";
import type { Trace } from "../../records/item.ts";
import { sha256 } from "../sha256.ts";
import { REASONER_DEFAULTS } from "./defaults.ts";
import type { Endpoint, SolverRequest } from "./endpoint.ts";
import type { ReasonerError } from "./reasoner-error.ts";
import { estimatedTokens } from "./estimated-tokens.ts";
import { requestTrace } from "./request-trace.ts";
import { TokenBudget } from "./token-budget.ts";
import { watchdog, type Watch } from "./watchdog.ts";

export interface Solver {
  model: string;
  profile: Profile;
}

export interface CachedTrace {
  trace: Trace;
  /** The limit that it was written under. */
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
  /** 1 leaves retrying to the caller, who has the error's `fault` and `retryAfterMs` to go by. */
  attempts?: number;
  clock?: Clock;
  random?: Random;
  onRetry?: (error: ReasonerError, waitMs: number) => void;
}

export interface Solution {
  trace: Trace;
  /** What it cost now, prompt and failed attempts included: 0 from the cache. */
  tokens: number;
}

const FIRST_WAIT_MS = 1000;
const LONGEST_BACKOFF_MS = 60_000;
/** Asked to wait longer than this, the reasoner reports it and does not sit it out. */
const LONGEST_WAIT_MS = 600_000;
/** What a chat template adds to a prompt, at most. */
const TEMPLATE_TOKENS = 100;

const systemClock: Clock = {
  now: () => Date.now(),
  sleep: (ms) => new Promise((resolve) => setTimeout(resolve, ms)),
};

/** Gets traces from an endpoint, and pays for each at most once. */
export class Reasoner {
  private readonly maxTokens: number;
  private readonly budget: TokenBudget;
  private readonly clock: Clock;
  private readonly watch: () => Watch;
  private readonly underWay = new Map<string, Promise<Solution>>();
  /** A `Retry-After` holds back every request, not only the one that got it. */
  private quietUntil = 0;

  constructor(private readonly settings: ReasonerSettings) {
    this.maxTokens = settings.maxTokens ?? REASONER_DEFAULTS.maxTokens;
    this.budget = settings.budget ?? new TokenBudget();
    this.clock = settings.clock ?? systemClock;
    this.watch = watchdog(settings.timeoutMs ?? REASONER_DEFAULTS.timeoutMs);
  }

  /** One solver's trace on one question. Throws `ReasonerError` when the endpoint or the budget gives none. */
  async solve(question: Question, { model, profile }: Solver): Promise<Solution> {
    const prompt = solverPrompt(question, profile);
    const key = await sha256(JSON.stringify([this.settings.endpoint.identity, model, prompt]));
    const shared = this.underWay.get(key);
    if (shared) return { ...(await shared), tokens: 0 };
    const solution = this.fromCacheOrEndpoint(key, { model, prompt, maxTokens: this.maxTokens }, profile);
    this.underWay.set(key, solution);
    return solution.finally(() => this.underWay.delete(key));
  }

  private async fromCacheOrEndpoint(key: string, request: SolverRequest, profile: Profile): Promise<Solution> {
    const { cache } = this.settings;
    const { maxTokens } = request;
    const kept = await cache?.get(key);
    if (kept && !(kept.trace.truncated && kept.maxTokens < maxTokens)) return { trace: kept.trace, tokens: 0 };
    const { trace, tokens } = await this.withRetries(request);
    trace.profile = profile;
    await cache?.put(key, { trace, maxTokens });
    return { trace, tokens };
  }

  private async withRetries(request: SolverRequest): Promise<Solution> {
    const { endpoint, attempts = REASONER_DEFAULTS.attempts, random = Math.random, onRetry } = this.settings;
    const { clock } = this;
    const most = request.maxTokens + estimatedTokens(request.prompt.length) + TEMPLATE_TOKENS;
    let wasted = 0;
    for (let attempt = 1; ; attempt++) {
      let settle: ((cost: number) => void) | undefined;
      try {
        settle = await this.budget.reserve(most);
        while (clock.now() < this.quietUntil) await clock.sleep(this.quietUntil - clock.now());
        const { trace, tokens } = await requestTrace(endpoint, request, this.watch(), () => clock.now());
        settle(tokens);
        return { trace, tokens: tokens + wasted };
      } catch (thrown) {
        const error = thrown as ReasonerError;
        settle?.(error.tokens);
        wasted = error.tokens += wasted;
        const { fault, retryAfterMs = 0 } = error;
        if (fault !== "busy" || attempt >= attempts || retryAfterMs > LONGEST_WAIT_MS) throw error;
        this.quietUntil = Math.max(this.quietUntil, clock.now() + retryAfterMs);
        const backoff = Math.min(FIRST_WAIT_MS * 2 ** (attempt - 1), LONGEST_BACKOFF_MS) * (0.5 + random() / 2);
        const wait = Math.max(backoff, retryAfterMs);
        onRetry?.(error, wait);
        await clock.sleep(wait);
      }
    }
  }
}
