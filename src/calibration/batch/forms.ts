import type { LearnerRows } from "./learner-rows.ts";
import { inTurn, STEP_RESPONSES, type Steps } from "./steps.ts";

/** Groups of learners of one cohort who met the same items. A form's members are a chain: `first[form]`, then `next[member]` until −1. */
export interface Forms {
  first: Int32Array;
  next: Int32Array;
}

const SLOTS = 1 << 14;

/**
 * Finds learners who met the same items, in any order. Sharing a form only saves work, so a collision in the table of
 * recent forms costs nothing but that. A learner who met an item marked in `unshared` gets a form of their own.
 */
export function* findForms(rows: LearnerRows, unshared: Uint8Array, cohortOf: ArrayLike<number>): Steps<Forms> {
  const { start, item, learners } = rows;
  const first = new Int32Array(learners);
  const next = new Int32Array(learners).fill(-1);
  const formAt = new Int32Array(SLOTS).fill(-1);
  const responsesAt = new Int32Array(SLOTS);
  const lastMetBy = new Int32Array(rows.items).fill(-1);
  let forms = 0;

  const sameItems = (other: number, learner: number): boolean => {
    const end = start[other + 1];
    for (let cell = start[other]; cell < end; cell++) if (lastMetBy[item[cell]] !== learner) return false;
    return cohortOf[other] === cohortOf[learner] && end - start[other] === start[learner + 1] - start[learner];
  };

  yield* inTurn(learners, (learner) => {
    const end = start[learner + 1];
    const length = end - start[learner];
    if (length === 0) return 0;
    let hash = Math.imul(cohortOf[learner], 0x2c1b3c6d);
    let alone = 0;
    for (let cell = start[learner]; cell < end; cell++) {
      const j = item[cell];
      const mixed = Math.imul(j + 1, 0x9e3779b1 | 0);
      hash ^= Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d);
      alone |= unshared[j];
      lastMetBy[j] = learner;
    }
    const slot = (hash >>> 16) % SLOTS;
    const form = formAt[slot];
    if (!alone && form >= 0 && responsesAt[slot] < STEP_RESPONSES && sameItems(first[form], learner)) {
      next[learner] = first[form];
      first[form] = learner;
      responsesAt[slot] += length;
    } else {
      formAt[slot] = forms;
      responsesAt[slot] = length;
      first[forms++] = learner;
    }
    return length;
  });
  return { first: first.slice(0, forms), next };
}
