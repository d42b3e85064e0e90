import { countSkipped, type ReadSummary } from "../formats/files/summary.ts";

/** Counts a response that has an answer and no score, which a command with no key cannot use. */
export function skipUngraded(summary: ReadSummary, line: number): void {
  countSkipped(summary.skipped, "an answer with no score to say if it is right", () => `line ${line}`);
}
