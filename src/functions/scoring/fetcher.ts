import { backOff } from "../../pacing.ts";
import type { OutgoingRequest, SentRequest } from "../bank/cold-start/reasoner-requests.ts";
import type { Reply } from "../inference/protocol.ts";
import { logUnlessGone } from "../../api/problem.ts";
import type { ScorerContext } from "./context.ts";

/** One fewer than the six connections that Cloudflare lets an object hold open, so that reading goes on beside. */
const MOST_AT_ONCE = 5;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;
const LONGEST_RETRY_AFTER_MS = 3_600_000;

/** Gets the traces and ratings that the bank asks for, several at a time, and leaves a busy endpoint alone. */
export class ReplyFetcher {
  /** Why the latest request failed, unless the fault was one item's own. */
  fault: string | undefined;
  pausedUntil = 0;
  private pauses = 0;
  private readonly underWay = new Map<number, SentRequest>();

  constructor(
    private readonly context: ScorerContext,
    private readonly onReply: () => void,
  ) {}

  get busy(): boolean {
    return this.underWay.size > 0;
  }

  /** Starts as many requests as there is room for. */
  async start(): Promise<void> {
    const room = MOST_AT_ONCE - this.underWay.size;
    if (room === 0 || Date.now() < this.pausedUntil) return;
    for (const request of await this.context.bank("startRequests", room, [...this.underWay.values()])) {
      this.underWay.set(request.info.item, request.info);
      this.fetch(request).catch(logUnlessGone);
    }
  }

  private async fetch({ info, request }: OutgoingRequest): Promise<void> {
    try {
      const reply = await this.context
        .infer("ask", request)
        .catch(({ message }: Error): Reply => ({ tokens: 0, fault: "busy", detail: message }));
      this.backOffIfBusy(reply);
      await this.context.bank("receive", info, reply);
    } finally {
      this.underWay.delete(info.item);
    }
    this.onReply();
  }

  private backOffIfBusy(reply: Reply): void {
    this.fault = "fault" in reply && reply.fault !== "item" ? reply.detail : undefined;
    if (!("fault" in reply)) this.pauses = 0;
    else if (reply.fault === "busy") {
      const now = Date.now();
      // Requests that fail together count as one failure.
      const pause = now < this.pausedUntil ? 0 : backOff(this.pauses++, FIRST_PAUSE_MS, LONGEST_PAUSE_MS);
      const asked = Math.min(reply.retryAfterMs ?? 0, LONGEST_RETRY_AFTER_MS);
      this.pausedUntil = Math.max(this.pausedUntil, now + Math.max(pause, asked));
    }
  }
}
