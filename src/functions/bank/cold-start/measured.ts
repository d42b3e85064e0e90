import type { ItemDescription } from "../../../calibration/bank-model.ts";

/** The error, in logits, at which learners have measured an item. It takes about 60 responses. */
const MEASURED_SD = 0.3;

export function isMeasured({ evidence }: ItemDescription): boolean {
  return evidence !== null && evidence.sd <= MEASURED_SD;
}
