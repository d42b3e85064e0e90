import { concatenate } from "../maths/vectors.ts";
import { LANES } from "../api/lanes.ts";
import type { Context } from "./context.ts";
import type { Lane } from "./lane.ts";

const REST = { idle: 3, leastMs: 20, mostMs: 400 };
/** With one whole lane of the largest bank on top, a request stays inside the limit on a body. */
const ENOUGH_BYTES = 4 * 2 ** 20;

/** Hands changed states back to their banks, one request at a time for each bank. */
export class StateSender {
  private readonly banks = new Map<string, { lanes: Set<Lane>; feedSoon: () => void }>();

  constructor(private readonly context: Context) {}

  due(lane: Lane): void {
    let bank = this.banks.get(lane.uid);
    if (!bank) {
      const lanes = new Set<Lane>();
      bank = { lanes, feedSoon: this.context.scope.paced(() => this.feed(lane.uid, lanes), REST) };
      this.banks.set(lane.uid, bank);
    }
    bank.lanes.add(lane);
    bank.feedSoon();
  }

  private async feed(uid: string, due: Set<Lane>): Promise<void> {
    // A lane that falls due meanwhile joins the round, unless it has had its turn.
    for (const fed = new Set<Lane>(); ;) {
      const waiting = [...due].filter((lane) => !fed.has(lane));
      if (waiting.length === 0) return;
      const [{ epoch }] = waiting;
      const taken = new Map<Lane, ReturnType<Lane["takeUnsent"]>>();
      let bytes = 0;
      for (const lane of waiting) {
        if (lane.epoch !== epoch || bytes >= ENOUGH_BYTES || taken.size === LANES) continue;
        const changes = lane.takeUnsent();
        bytes += changes.states.byteLength;
        taken.set(lane, changes);
        fed.add(lane);
        due.delete(lane);
      }
      const parts = [...taken.values()];
      const header = { epoch, lanes: parts.map(({ states: _, ...part }) => part) };
      const behind = await this.context.api.feed(uid, header, concatenate(parts.map(({ states }) => states)));
      for (const [lane, { items }] of taken) if (behind?.includes(lane.lane) ?? true) lane.unsent(items);
    }
  }
}
