import { type BankValues, Sum } from "../bank-values.ts";
import { State } from "../item-state.ts";
import { clamp } from "../../maths/clamp.ts";
import type { ItemSpec } from "./item-spec.ts";

/** N(0, 1) on the working scale counts for as much as this many well-measured learners. */
const PRIOR_LEARNERS = 8;
/** The unit stays one logit until learners' spread differs from it by this many standard errors. */
const UNIT_THRESHOLD = 2.5;
const MIN_UNIT = 0.4;
const MAX_UNIT = 2.5;
/** How far an anchor may sit from its given difficulty in this bank without the scale being at fault. */
const ANCHOR_MISFIT = 0.1;
/** Prior precisions for how far anchors may move the scale's unit, relatively, and its zero from the learners'. */
const UNIT_PRECISION = 50;
const ORIGIN_PRECISION = 1;

type Scale = Pick<BankValues, "origin" | "unit" | "originVariance" | "unitVariance" | "learnerMean" | "learnerSd">;

/**
 * The evidence of items with given parameters about the scale. Such an item's working (a, d) should be a·k and
 * a·(b + o), where k = 1/unit and o = origin/unit, so their evidence adds up to one Gaussian in (k, o).
 */
export class Anchors {
  items = 0;
  responses = 0;
  anchored = 0;
  kk = 0;
  ko = 0;
  oo = 0;
  shiftK = 0;
  shiftO = 0;

  count({ parameters, prior }: ItemSpec, state: Float64Array): void {
    this.items++;
    this.responses += state[State.responses];
    if (!parameters) return;
    const { a = 1, b } = parameters;
    const ad = state[State.precisionAD];
    const dd = state[State.precisionDD];
    const trust = a / (1 + a * a * dd * (ANCHOR_MISFIT ** 2 + (prior?.sd ?? 0) ** 2));
    if (!prior) this.anchored += state[State.responses];
    this.kk += trust * a * state[State.precisionAA];
    this.ko += trust * a * ad;
    this.oo += trust * a * dd;
    this.shiftK += trust * (state[State.shiftA] - ad * a * b);
    this.shiftO += trust * (state[State.shiftD] - dd * a * b);
  }
}

/** Sets the bank's scale: by its anchors if it has any, and otherwise so that learners start at N(0, 1). */
export function findScale(sums: Float64Array, anchors: Anchors, current: BankValues): Scale {
  const weight = Math.max(0, sums[Sum.startWeight]) + PRIOR_LEARNERS;
  const mean = clamp(sums[Sum.start] / weight, -10, 10);
  const variance = (sums[Sum.startSquares] + PRIOR_LEARNERS) / weight - mean * mean;
  const logSd = 0.5 * Math.log(clamp(variance, MIN_UNIT ** 2, MAX_UNIT ** 2));
  const noise = UNIT_THRESHOLD ** 2 / (2 * weight);
  const sd = logSd * logSd > noise ? Math.exp(logSd - noise / logSd) : 1;
  if (anchors.oo === 0) {
    const originVariance = 1 / (Math.max(0, sums[Sum.learners]) + PRIOR_LEARNERS);
    const unitVariance = sd === 1 ? 0 : 1 / (2 * weight);
    return { origin: mean, unit: sd, originVariance, unitVariance, learnerMean: mean, learnerSd: sd };
  }

  const kk = anchors.kk + UNIT_PRECISION * sd * sd;
  const oo = anchors.oo + ORIGIN_PRECISION;
  const shiftK = anchors.shiftK + UNIT_PRECISION * sd;
  const shiftO = anchors.shiftO + (ORIGIN_PRECISION * mean) / sd;
  const determinant = kk * oo - anchors.ko ** 2;
  const k = clamp((oo * shiftK - anchors.ko * shiftO) / determinant, 1 / MAX_UNIT, 1 / MIN_UNIT);
  const o = (shiftO - anchors.ko * k) / oo;
  // Learners who meet mostly anchors are already on their scale, and moving it would only carry them off.
  const step = Math.min(1, 2 * (1 - anchors.anchored / anchors.responses));
  return {
    origin: current.origin + step * (o / k - current.origin),
    unit: current.unit + step * (1 / k - current.unit),
    originVariance: step / oo,
    unitVariance: (step * oo) / (determinant * k * k),
    learnerMean: mean,
    learnerSd: sd,
  };
}
