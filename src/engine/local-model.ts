import type { BankModel, ItemSpec } from "../calibration/bank-model.ts";
import { SUMS_WIDTH, sumsView } from "../calibration/hyperparameters.ts";
import { MemoryLog } from "./memory-log.ts";

/** Sums are wide, so they are reported only once they hold this many responses. */
const REPORT_EVERY = 30;

/** A bank's side of the model in one process, for the library and the simulator: it folds, refits and rewrites the table. */
export class LocalModel {
  /** The host adds each response here, as well as folding its evidence. */
  readonly log = new MemoryLog();
  /** What responses add to, for the hyperparameters to be learned from. */
  readonly sums = new Float64Array(SUMS_WIDTH);
  private readonly named = sumsView().seek(this.sums);

  constructor(
    readonly model: BankModel,
    /** Called for each item whose table row is rewritten. */
    private readonly onMoved: (item: number) => void,
  ) {}

  /** Adds or changes an item. It must be added before it is answered. */
  specify(item: number, spec: ItemSpec): void {
    if (this.model.specify(item, spec)) this.log.edited();
  }

  fold(evidence: Float64Array, end?: number): void {
    this.model.fold(evidence, end);
    if (this.named.responses >= REPORT_EVERY) {
      this.model.report(this.sums);
      this.sums.fill(0);
    }
    this.publish();
  }

  /** Says whether it refitted. A `quiet` bank refits sooner, and to the end. */
  refitIfDue(quiet: boolean, hold: boolean): boolean {
    const refitted = this.log.refitIfDue(this.model, quiet, hold);
    if (refitted) this.publish();
    return refitted;
  }

  /** Brings the item table up to date. */
  publish(): void {
    do for (const item of this.model.refresh()) this.onMoved(item);
    while (!this.model.settled);
  }
}
