import { EVIDENCE_WIDTH, evidenceItem } from "../../calibration/evidence.ts";
import { concatenate } from "../../maths/vectors.ts";
import type { Stores } from "./stores.ts";

/** One item's rows in a stretch of the log that ends at `last`. */
export interface ItemEvidence {
  last: number;
  evidence: Float64Array;
  /** Each row's sequence number. */
  sequence: number[];
}

/** A response that has been corrected gives the evidence that now stands, if any does. */
export function evidenceOn({ log, versions }: Stores, item: number, after: number, until: number): ItemEvidence {
  const { last, evidence } = log.outbox(after, until);
  const rows = new Map<number, Float64Array>();
  for (let offset = 0; offset < evidence.length; offset += EVIDENCE_WIDTH) {
    if (evidenceItem(evidence, offset) !== item) continue;
    rows.set(
      last + 1 - (evidence.length - offset) / EVIDENCE_WIDTH,
      evidence.subarray(offset, offset + EVIDENCE_WIDTH),
    );
  }
  const corrected = versions.of([...rows.keys()]);
  const counting = versions.read([...corrected]).filter(({ version }) => !version.state);
  const standing = new Map(counting.map((response) => [response.origin, response.evidence]));
  for (const origin of corrected.keys()) {
    if (standing.has(origin)) rows.set(origin, standing.get(origin)!);
    else rows.delete(origin);
  }
  return { last, evidence: concatenate([...rows.values()]), sequence: [...rows.keys()] };
}
