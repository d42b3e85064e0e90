/** A link puts an outside signal, a label or another bank's model, on this bank's scale. All of it is in bank sds. */
import { clamp } from "../../maths/clamp.ts";
import type { Belief } from "../../maths/gaussian.ts";
import { logit } from "../../maths/logistic.ts";
import { mean, sd, weightedMean } from "../../maths/statistics.ts";
import { levelSchema, type Item } from "../../records/item.ts";
import { LEAST_ITEMS } from "../predictors/validation.ts";
import { LINK } from "../tuning.ts";

/** A value that is higher for harder items, with the error that its source admits to. */
export interface Signal {
  value: number;
  noise: number;
}

export interface Link {
  intercept: number;
  slope: number;
  /** The variance of difficulty that even a signal without noise would leave. */
  unexplained: number;
  /** Whether this bank's measurements show that the signal tracks difficulty. */
  validated: boolean;
}

export interface Pairing extends Signal {
  measured: Belief;
}

const LEAST_UNEXPLAINED = 0.02;
const FARTHEST = 4;

/** The link for a signal of mean `centre` and sd `spread` that is taken to have this correlation with difficulty. */
export function assumedLink(correlation: number, centre = 0, spread = 1): Link {
  const slope = correlation / spread;
  return { intercept: -slope * centre, slope, unexplained: 1 - correlation ** 2, validated: false };
}

const carriedNoise = (slope: number, noise: number): number => (Math.min(slope, 1) * noise) ** 2;

/** mean = μ + σ·(intercept + slope·value), and sd = σ·√(unexplained + (slope·noise)²), for a bank of N(μ, σ²). */
export function throughLink({ intercept, slope, unexplained }: Link, { value, noise }: Signal, bank: Belief): Belief {
  return {
    mean: bank.mean + bank.sd * clamp(intercept + slope * value, -FARTHEST, FARTHEST),
    sd: bank.sd * Math.sqrt(unexplained + carriedNoise(slope, noise)),
  };
}

/**
 * Corrects an assumed link by measured items: a Bayesian regression, in which each counts by how well it is measured.
 * Null once the measurements have taken away half of the assumed slope and show no skill.
 */
export function fitLink(assumed: Link, pairings: readonly Pairing[], bank: Belief): Link | null {
  if (pairings.length === 0) return assumed;
  const values = pairings.map(({ value }) => value);
  const targets = pairings.map(({ measured }) => (measured.mean - bank.mean) / bank.sd);
  const variances = pairings.map(({ measured }) => (measured.sd / bank.sd) ** 2);
  const weights = variances.map((variance) => 1 / (1 + variance));
  const average = (term: (at: number) => number): number =>
    weightedMean(
      values.map((_, at) => term(at)),
      weights,
    );
  const count = weights.reduce((sum, weight) => sum + weight);
  const [x, y] = [average((at) => values[at]), average((at) => targets[at])];
  const xx = count * average((at) => (values[at] - x) ** 2);
  const xy = count * average((at) => (values[at] - x) * (targets[at] - y));

  const slopePrecision = (sd(values) / LINK.correlationSd) ** 2;
  const slope = xx > 1e-12 ? (xy + slopePrecision * assumed.slope) / (xx + slopePrecision) : assumed.slope;
  const validated = pairings.length >= LEAST_ITEMS && xy > 0 && xy * xy > LINK.leastEvidence * xx;
  if (!validated && slope < assumed.slope / 2) return null;
  const expected = assumed.intercept + assumed.slope * x;
  const intercept = expected + ((y - expected) * count) / (count + LINK.interceptSd ** -2) - slope * x;

  // What the signal leaves is reckoned in two ways, from the errors and from what it explains. The larger stands.
  const error = average((at) => (targets[at] - intercept - slope * values[at]) ** 2 - variances[at]);
  const left = Math.max(error, 1 - (slope * slope * xx) / count, 0);
  const carried = average((at) => carriedNoise(slope, pairings[at].noise));
  const pooled = (count * (left - carried) + LINK.assumedItems * assumed.unexplained) / (count + LINK.assumedItems);
  const least = validated ? LEAST_UNEXPLAINED : Math.max(assumed.unexplained, left - carried);
  return { intercept, slope, unexplained: Math.max(pooled, least), validated };
}

export const LABEL_KINDS = ["level", "number", "facility"] as const;
export type LabelKind = (typeof LABEL_KINDS)[number];

/** What an item says of its own difficulty. A higher value is harder. */
export interface Label {
  kind: LabelKind;
  value: number;
}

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
  if (kind !== "number") return assumedLink(LINK.correlation);
  const usable = values.length >= LEAST_NUMBERS && values.some((value) => value !== values[0]);
  return usable ? assumedLink(LINK.correlation, mean(values), sd(values)) : null;
}
