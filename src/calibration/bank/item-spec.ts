import type { Belief } from "../../maths/belief.ts";

/** What the bank knows of an item apart from its responses. */
export interface ItemSpec {
  /** Predicted, or from parameters with an sd. */
  prior?: Belief;
  /** `b` is fixed unless there is a prior. */
  parameters?: { a?: number; b: number; c?: number };
  options: number;
  /** The key's slot, or −1. */
  keyOption: number;
  keyRevision: number;
  topics: readonly number[];
}

export const BARE_ITEM: ItemSpec = { options: 0, keyOption: -1, keyRevision: 0, topics: [] };
