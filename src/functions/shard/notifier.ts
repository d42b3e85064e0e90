import { SUMS_WIDTH } from "../../calibration/hyperparameters.ts";
import { backOff } from "../../pacing.ts";
import { isProblem, logUnlessGone } from "../../api/problem.ts";

const DELAY_MS = 250;
/** With this much evidence waiting, as in an import, the estimates are worth more than the saved call. */
const URGENT_ENTRIES = 200;
/** With the wait doubling, these span about four minutes. */
const MOST_RETRIES = 9;

/**
 * Tells the bank that there is evidence to fetch, and hands over the sums that bank-wide values are learned from.
 * A notice that fails is sent again without its sums, which the bank may have had. Even one that is lost for good loses no
 * evidence: the bank knows where it stands in each log, and looks again whenever it is read.
 */
export class Notifier {
  sums = new Float64Array(SUMS_WIDTH);
  private waiting = 0;
  private failures = 0;
  private sent = Promise.resolve();
  private timer: ReturnType<typeof setTimeout> | null = null;

  constructor(private readonly notify: (sums: Float64Array) => Promise<void>) {}

  added(entries: number): void {
    this.waiting += entries;
    if (this.waiting >= URGENT_ENTRIES) void this.flush();
    else if (entries > 0) this.schedule(DELAY_MS);
  }

  /** Has a notice sent after this long, unless one is due anyway. */
  schedule(ms = DELAY_MS): void {
    this.waiting ||= 1;
    this.timer ??= setTimeout(() => void this.flush(), ms);
  }

  cancel(): void {
    clearTimeout(this.timer);
    this.timer = null;
  }

  /** Sends now what is waiting. It settles once the bank has answered every notice so far. */
  flush(): Promise<void> {
    if (this.waiting > 0) {
      const { sums } = this;
      this.cancel();
      this.sums = new Float64Array(SUMS_WIDTH);
      this.waiting = 0;
      this.sent = Promise.all([this.sent, this.send(sums)]).then(() => {});
    }
    return this.sent;
  }

  private async send(sums: Float64Array): Promise<void> {
    try {
      await this.notify(sums);
      this.failures = 0;
    } catch (error) {
      logUnlessGone(error);
      if (!isProblem(error) && this.failures < MOST_RETRIES) this.schedule(backOff(++this.failures, DELAY_MS));
    }
  }
}
