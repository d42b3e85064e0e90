import type { Commission } from "../bank/cold-start/purchases.ts";
import type { Purchase } from "../inference/protocol.ts";
import { logUnlessGone } from "../problem.ts";
import type { Workbench } from "./workbench.ts";

/** One fewer than the six connections that Cloudflare lets an object hold open, so that reading goes on beside. */
const MOST_AT_ONCE = 5;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;
const LONGEST_RETRY_AFTER_MS = 3_600_000;

/** Gets the traces that the bank asks for, several at a time, and leaves a busy endpoint alone. */
export class Buyer {
  /** Why the latest request failed, unless the fault was one item's own. */
  fault: string | undefined;
  pausedUntil = 0;
  private pauses = 0;
  private readonly underWay = new Map<number, Commission>();

  constructor(
    private readonly bench: Workbench,
    private readonly onReceipt: () => void,
  ) {}

  get busy(): boolean {
    return this.underWay.size > 0;
  }

  /** Starts as many requests as there is room for. */
  async order(): Promise<void> {
    const room = MOST_AT_ONCE - this.underWay.size;
    if (room === 0 || Date.now() < this.pausedUntil) return;
    const underWay = Array.from(this.underWay.values(), ({ item, most }) => ({ item, most }));
    for (const commission of await this.bench.bank("purchases").commission(room, underWay)) {
      this.underWay.set(commission.item, commission);
      this.buy(commission).catch(logUnlessGone);
    }
  }

  private async buy({ item, question, order }: Commission): Promise<void> {
    try {
      const purchase = await this.bench
        .infer("solve", order)
        .catch(({ message }: Error): Purchase => ({ tokens: 0, fault: "busy", detail: message }));
      this.heed(purchase);
      await this.bench.bank("purchases").receive({ item, question }, purchase);
    } finally {
      this.underWay.delete(item);
    }
    this.onReceipt();
  }

  private heed(purchase: Purchase): void {
    this.fault = "fault" in purchase && purchase.fault !== "item" ? purchase.detail : undefined;
    if (!("fault" in purchase)) this.pauses = 0;
    else if (purchase.fault === "busy") {
      const now = Date.now();
      // Requests that fail together count as one failure.
      const pause = now < this.pausedUntil ? 0 : Math.min(FIRST_PAUSE_MS * 2 ** this.pauses++, LONGEST_PAUSE_MS);
      const asked = Math.min(purchase.retryAfterMs ?? 0, LONGEST_RETRY_AFTER_MS);
      this.pausedUntil = Math.max(this.pausedUntil, now + Math.max(pause, asked));
    }
  }
}
