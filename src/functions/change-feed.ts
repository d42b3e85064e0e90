import { LAYOUT } from "../calibration/item-state.ts";
import type { Changes } from "../api/stream.ts";

/** Holds requests open until the next change. A cursor from before a restart counts as having missed every change. */
export class LongPoll {
  private changes = 0;
  private readonly instance = crypto.randomUUID().slice(0, 8);
  private readonly waiting = new Set<() => void>();

  get cursor(): string {
    return `${this.instance}.${this.changes}`;
  }

  /** How many changes the holder of this cursor has seen, or -1. */
  seen(cursor: string): number {
    const [instance, changes] = cursor.split(".");
    return instance === this.instance ? Number(changes) : -1;
  }

  /** Wakes the waiting requests, and gives the change's number. */
  notify(): number {
    for (const wake of this.waiting) wake();
    return ++this.changes;
  }

  /** Returns once there is a change that the cursor has not seen, or the time is up. */
  async wait(cursor: string, ms: number): Promise<void> {
    if (cursor !== this.cursor) return;
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.waiting.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, ms);
      this.waiting.add(wake);
    });
  }
}

/** Which banks have changed, so that `itemwise stream` can wait on all the idle ones with one request. */
export class ChangeFeed {
  private readonly poll = new LongPoll();
  private readonly changedAt = new Map<string, number>();
  private removedAt = 0;

  constructor(private readonly uids: () => string[]) {}

  changed(uid: string): void {
    this.changedAt.set(uid, this.poll.notify());
  }

  removed(uid: string): void {
    this.changedAt.delete(uid);
    this.removedAt = this.poll.notify();
  }

  async changes(cursor: string, waitMs: number): Promise<Omit<Changes, "server">> {
    await this.poll.wait(cursor, waitMs);
    const seen = this.poll.seen(cursor);
    const banks = seen < this.removedAt ? this.uids() : undefined;
    const changed = seen < 0 ? banks! : [...this.changedAt].filter(([, at]) => at > seen).map(([uid]) => uid);
    return { layout: LAYOUT, cursor: this.poll.cursor, stirred: changed, banks };
  }
}
