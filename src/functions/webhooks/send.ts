import { Webhook as Signer } from "standardwebhooks";
import type { Delivery } from "../../api/webhooks.ts";
import { retryAfterMs } from "../../api/requests.ts";

export type Attempt = Delivery["attempts"][number];

const TIMEOUT_MS = 15_000;
const LONGEST_RETRY_AFTER_MS = 6 * 3_600_000;

/** One attempt at one delivery, signed with each secret. Nothing of the reply is kept but its status. */
export async function send(
  url: string,
  secrets: string[],
  { id, body }: { id: string; body: string },
): Promise<{ attempt: Attempt; retryAfterMs: number }> {
  const now = new Date();
  const attempt = (status: number | null, detail?: string): Attempt => ({
    at: now.toISOString(),
    ms: Date.now() - now.getTime(),
    status,
    detail,
  });
  // Not AbortSignal.timeout, whose timer would keep the object awake after the reply.
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), TIMEOUT_MS);
  try {
    const reply = await fetch(url, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        "user-agent": "Itemwise",
        "webhook-id": id,
        "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
        "webhook-signature": secrets.map((secret) => new Signer(secret).sign(id, now, body)).join(" "),
      },
      body,
      redirect: "manual",
      signal: timeout.signal,
    });
    await reply.body?.cancel();
    const redirected = reply.status >= 300 && reply.status < 400;
    return {
      attempt: attempt(
        reply.status,
        redirected ? "Redirects are not followed. Register the final address." : undefined,
      ),
      retryAfterMs: Math.min(retryAfterMs(reply.headers, Date.now()) ?? 0, LONGEST_RETRY_AFTER_MS),
    };
  } catch {
    const detail = timeout.signal.aborted
      ? `No reply within ${TIMEOUT_MS / 1000} s.`
      : "The receiver could not be reached.";
    return { attempt: attempt(null, detail), retryAfterMs: 0 };
  } finally {
    clearTimeout(timer);
  }
}
