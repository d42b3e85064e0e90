import { clamp } from "../../maths/clamp.ts";
import { logit } from "../../maths/logistic.ts";
import { mean, sd } from "../../maths/statistics.ts";
import { levelSchema, type Item } from "../../records/item.ts";
import { assumedLink, type Link } from "./link.ts";

export const LABEL_KINDS = ["level", "number", "facility"] as const;
export type LabelKind = (typeof LABEL_KINDS)[number];

/** What an item says of its own difficulty. A higher value is harder. */
export interface Label {
  kind: LabelKind;
  value: number;
}

/** How well someone else's idea of difficulty is taken to correlate with this bank's, until the bank has measured it. */
export const OUTSIDE_CORRELATION = 0.7;
/** Three equally common levels have an sd of 1 at this distance apart. */
const LEVEL_STEP = Math.sqrt(1.5);
const LEAST_NUMBERS = 3;

/** A share correct comes from learners, so it outranks a label. */
export function labelOf({ label, facility }: Item): Label | undefined {
  if (facility !== undefined) return { kind: "facility", value: -logit(clamp(facility, 0.02, 0.98)) };
  if (typeof label === "number") return { kind: "number", value: label };
  return label && { kind: "level", value: LEVEL_STEP * (levelSchema.options.indexOf(label) - 1) };
}

/** Levels and shares mean something alone. A number does so only beside the bank's other `values`. */
export function assumedLabelLink(kind: LabelKind, values: readonly number[] = []): Link | null {
  if (kind !== "number") return assumedLink(OUTSIDE_CORRELATION);
  const usable = values.length >= LEAST_NUMBERS && values.some((value) => value !== values[0]);
  return usable ? assumedLink(OUTSIDE_CORRELATION, mean(values), sd(values)) : null;
}
