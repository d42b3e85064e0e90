import type { OutcomeFields } from "../../records/outcome.ts";

/** Marks as a learning platform reports them. Bonus marks count as full marks, and a penalty is the floor of its own scale. */
export function marksOutOf(marks: number, max: number, min = 0): OutcomeFields {
  const floor = Math.min(marks, min);
  return { marks: Math.min(marks, max), max_marks: max, ...(floor < 0 && { min_marks: floor }) };
}
