import { EVIDENCE_WIDTH } from "./evidence.ts";
import { STATE_WIDTH } from "./item-fold.ts";

/** Two programs can exchange evidence and states only if they agree on this. */
export const LAYOUT = `${EVIDENCE_WIDTH}/${STATE_WIDTH}`;
