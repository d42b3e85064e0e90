export interface TransportOptions {
  /** Where Itemwise is, such as `http://127.0.0.1:8787`. */
  url: string;
  /** The admin key, a bank's key, or a learner token. */
  key: string;
  /** How many times to try again after a lost connection, a time-out, 429 or 502 to 504. 5 by default. */
  retries?: number;
  /** For each try. 30,000 by default. */
  timeoutMs?: number;
  fetch?: typeof fetch;
}

/** A refusal, with its problem document's status and detail. The status is 0 if there was no reply. */
export class ItemwiseError extends Error {
  override readonly name = "ItemwiseError";

  constructor(
    readonly status: number,
    detail: string,
    options?: ErrorOptions,
  ) {
    super(detail, options);
  }
}

const PASSING = new Set([0, 429, 502, 503, 504]);
const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 30_000;

/** Sends JSON requests, and tries again those that can succeed and cannot take effect twice. */
export class Transport {
  constructor(private readonly options: TransportOptions) {}

  async send<Reply>(method: string, path: string, body?: unknown, repeatable = true): Promise<Reply> {
    const json = JSON.stringify(body);
    for (let tried = 0; ; tried++) {
      const outcome = await this.attempt(method, path, json);
      if ("reply" in outcome) return outcome.reply as Reply;
      if (!repeatable || !PASSING.has(outcome.error.status) || tried >= (this.options.retries ?? 5))
        throw outcome.error;
      const wait = Math.max(outcome.retryAfterMs, FIRST_WAIT_MS * 2 ** tried * (0.5 + Math.random()));
      await new Promise((resolve) => setTimeout(resolve, Math.min(wait, LONGEST_WAIT_MS)));
    }
  }

  private async attempt(
    method: string,
    path: string,
    body?: string,
  ): Promise<{ reply: unknown } | { error: ItemwiseError; retryAfterMs: number }> {
    const { url, key, timeoutMs = 30_000, fetch: send = fetch } = this.options;
    const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
    try {
      const reply = await send(url.replace(/\/$/, "") + path, {
        method,
        headers,
        body,
        signal: AbortSignal.timeout(timeoutMs),
      });
      if (reply.ok) return { reply: reply.status === 204 ? undefined : await reply.json() };
      const problem = (await reply.json().catch(() => ({}))) as { detail?: string };
      return {
        error: new ItemwiseError(
          reply.status,
          problem.detail ?? `${url} answered ${reply.status} ${reply.statusText}.`,
        ),
        retryAfterMs: 1000 * Number(reply.headers.get("retry-after")) || 0,
      };
    } catch (cause) {
      return { error: new ItemwiseError(0, `Itemwise did not answer at ${url}.`, { cause }), retryAfterMs: 0 };
    }
  }
}
