import { EVIDENCE_WIDTH, evidenceItem } from "../../calibration/evidence.ts";
import { concatenate } from "../../maths/concatenate.ts";
import type { Outbox } from "./log.ts";

/** One item's rows in a stretch of the log that ends at `last`. */
export interface ItemEvidence {
  last: number;
  evidence: Float64Array;
  /** Each row's sequence number. */
  sequence: number[];
}

export function evidenceOn(item: number, { last, evidence }: Outbox): ItemEvidence {
  const rows: Float64Array[] = [];
  const sequence: number[] = [];
  for (let offset = 0; offset < evidence.length; offset += EVIDENCE_WIDTH) {
    if (evidenceItem(evidence, offset) !== item) continue;
    rows.push(evidence.subarray(offset, offset + EVIDENCE_WIDTH));
    sequence.push(last + 1 - (evidence.length - offset) / EVIDENCE_WIDTH);
  }
  return { last, evidence: concatenate(rows), sequence };
}
