import { ItemwiseError } from "../api/problem.ts";
import { retryAfterMs } from "../api/requests.ts";
import { backOff } from "../pacing.ts";

export interface TransportOptions {
  /** Where Itemwise is, such as `http://127.0.0.1:8787`. */
  url: string;
  /** The admin key, a bank's key, or a learner token. */
  key: string;
  /** How many times to try again after a fault that may pass, such as a lost connection or 503. 5 by default. */
  retries?: number;
  /** For each try. 30,000 by default. */
  timeoutMs?: number;
  fetch?: typeof fetch;
}

export { ItemwiseError };

type Outcome = { reply: unknown } | { error: ItemwiseError; retryAfterMs?: number };

/** 520 to 524 are Cloudflare's words for a server behind it that did not answer. */
const PASSING = new Set([0, 408, 429, 502, 503, 504, 520, 521, 522, 523, 524]);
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
      const { error, retryAfterMs = 0 } = outcome;
      error.retried = tried > 0;
      if (!repeatable || !PASSING.has(error.status) || tried >= (this.options.retries ?? 5)) throw error;
      const wait = retryAfterMs + backOff(tried, FIRST_WAIT_MS) * (0.5 + Math.random());
      await new Promise((resolve) => setTimeout(resolve, Math.min(wait, LONGEST_WAIT_MS)));
    }
  }

  /** Deletes something. If it is gone at a second try, the first one worked and only its reply was lost. */
  async remove(path: string): Promise<void> {
    await this.send("DELETE", path).catch((error: ItemwiseError) => {
      if (error.status !== 404 || !error.retried) throw error;
    });
  }

  private async attempt(method: string, path: string, body?: string): Promise<Outcome> {
    const { url, key, timeoutMs = 30_000, fetch: send = fetch } = this.options;
    if (/[^ -~]/.test(key.trim()))
      throw new ItemwiseError(401, "The key has a character that a header cannot carry. Copy it again.");
    const headers = { authorization: `Bearer ${key.trim()}`, "content-type": "application/json" };
    // Not AbortSignal.timeout, which would keep a finished request in memory until the time was up.
    const controller = new AbortController();
    const { signal } = controller;
    const timer = setTimeout(() => controller.abort(), timeoutMs);
    try {
      // Following a redirect would turn a POST into a GET, whose reply would pass for an acknowledgement.
      const reply = await send(url.replace(/\/+$/, "") + path, { method, headers, body, signal, redirect: "manual" });
      return read(url, reply, await reply.text());
    } catch (cause) {
      const limit = signal.aborted ? ` within ${timeoutMs / 1000} s` : "";
      return { error: new ItemwiseError(0, `Itemwise did not answer at ${url}${limit}.`, { cause }) };
    } finally {
      clearTimeout(timer);
    }
  }
}

function read(url: string, { status, statusText, ok, type, headers }: Response, text: string): Outcome {
  if (status === 204) return { reply: undefined };
  // A browser shows nothing of a redirect, not even its status.
  if (type === "opaqueredirect" || (status >= 300 && status < 400)) {
    const target = headers.get("location") ?? "another address";
    return { error: new ItemwiseError(status || 302, `${url} redirects to ${target}. Give the server's own address.`) };
  }
  let json: { detail?: string } | undefined;
  try {
    json = JSON.parse(text) as typeof json;
  } catch {
    if (ok)
      return { error: new ItemwiseError(status, `${url} answered, but not as Itemwise does. Check the address.`) };
  }
  if (ok) return { reply: json };
  return {
    error: new ItemwiseError(status, json?.detail ?? `${url} answered ${status} ${statusText}.`),
    retryAfterMs: retryAfterMs(headers, Date.now()) ?? 0,
  };
}
