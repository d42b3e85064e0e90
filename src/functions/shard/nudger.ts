import { SUMS_WIDTH } from "../../calibration/bank-values.ts";
import { logUnlessGone } from "../problem.ts";

const DELAY_MS = 250;
/** With this much evidence waiting, as in an import, the estimates are worth more than the saved call. */
const URGENT_ENTRIES = 200;

/**
 * Tells the bank that there is evidence to fetch, and hands over the sums that bank-wide values are learned from.
 * A lost nudge loses no evidence: the bank knows where it stands in each log, and looks again whenever it is read.
 */
export class Nudger {
  sums = new Float64Array(SUMS_WIDTH);
  private waiting = 0;
  private sent = Promise.resolve();
  private timer: ReturnType<typeof setTimeout> | null = null;

  constructor(private readonly nudge: (sums: Float64Array) => Promise<void>) {}

  added(entries: number): void {
    this.waiting += entries;
    if (this.waiting >= URGENT_ENTRIES) void this.flush();
    else if (entries > 0) this.timer ??= setTimeout(() => void this.flush(), DELAY_MS);
  }

  cancel(): void {
    clearTimeout(this.timer);
    this.timer = null;
  }

  /** Sends now what is waiting. It settles once the bank has answered every nudge so far. */
  flush(): Promise<void> {
    if (this.waiting > 0) {
      const { sums } = this;
      this.cancel();
      this.sums = new Float64Array(SUMS_WIDTH);
      this.waiting = 0;
      this.sent = Promise.all([this.sent, this.nudge(sums).catch(logUnlessGone)]).then(() => {});
    }
    return this.sent;
  }
}
