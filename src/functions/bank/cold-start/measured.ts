import type { ItemDescription } from "../../../calibration/bank-model.ts";

/** The error, in logits, at which learners have measured an item. It takes about 60 responses. */
const MEASURED_SD = 0.3;

/** An easy or flat item may never reach that, so this many responses that have settled its success rate do as well. */
const MEASURED_RESPONSES = 150;

export function isMeasured({ evidence, measured, responses }: ItemDescription): boolean {
  return (evidence !== null && evidence.sd <= MEASURED_SD) || (measured && responses >= MEASURED_RESPONSES);
}
