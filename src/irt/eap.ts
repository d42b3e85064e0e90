import type { Belief } from "../maths/gaussian.ts";
import { clamp } from "../maths/clamp.ts";
import type { ItemParameters } from "./curve.ts";

/** An item's parameters and the score on it, or null if there is none. */
export interface ScoredItem extends ItemParameters {
  score: number | null;
  /** How many right-or-wrong answers the score is worth: above 1 for an item of several marks. By default 1. */
  weight?: number;
}

export const STANDARD_NORMAL: Belief = Object.freeze({ mean: 0, sd: 1 });

const POINTS = 97;
const WIDEST = 7.2;
/** Beyond this many units of a·(θ − b), the logistic is its asymptote to the last digit. */
const TAIL = 40;
/** Products of probabilities are moved into logarithms before they can fall below e^−650. */
const UNDERFLOW = 650;

const logs = new Float64Array(POINTS);
const products = new Float64Array(POINTS);

/**
 * The mean and sd of the posterior ∝ φ(θ)·Π (Pᵢ^xᵢ·(1 − Pᵢ)^(1 − xᵢ))^wᵢ, where Pᵢ = cᵢ + (1 − cᵢ)·σ(aᵢ·(θ − bᵢ)) and φ is
 * the prior's normal density. The grid follows a posterior that is narrow or far out.
 */
export function eap(items: readonly ScoredItem[], prior = STANDARD_NORMAL): Belief {
  let centre = prior.mean;
  let reach = WIDEST * prior.sd;
  for (let pass = 0; ; pass++) {
    const step = (2 * reach) / (POINTS - 1);
    const belief = integrate(items, prior, centre - reach, step);
    const cutOff = Math.abs(belief.mean - centre) + Math.max(5 * belief.sd, 2 * step) > reach;
    if ((!cutOff && belief.sd >= step) || pass === 30) return belief;
    centre = belief.mean;
    if (!cutOff) reach /= 4;
  }
}

function integrate(items: readonly ScoredItem[], prior: Belief, low: number, step: number): Belief {
  const high = low + step * (POINTS - 1);
  for (let k = 0; k < POINTS; k++) logs[k] = -0.5 * ((low + k * step - prior.mean) / prior.sd) ** 2;
  products.fill(1);
  let depth = 0;
  for (const { a, b: difficulty, c, score, weight = 1 } of items) {
    if (score === null) continue;
    const b = clamp(difficulty, low - TAIL / a, high + TAIL / a);
    const deepest = a * Math.max(high - b, b - low) + 4;
    if (depth + deepest > UNDERFLOW) {
      for (let k = 0; k < POINTS; k++) logs[k] += Math.log(products[k]);
      products.fill(1);
      depth = 0;
    }
    depth += deepest;
    // On an even grid the odds against, e^(−a·(θ − b)), form a geometric series.
    const ratio = Math.exp(-a * step);
    let odds = Math.exp(-a * (low - b));
    if (weight === 1 && (score === 1 || score === 0)) {
      const slope = score === 1 ? c : 1 - c;
      for (let k = 0; k < POINTS; k++, odds *= ratio) products[k] *= (score + slope * odds) / (1 + odds);
    } else {
      for (let k = 0; k < POINTS; k++, odds *= ratio) {
        logs[k] += weight * (score * Math.log((1 + c * odds) / (1 + odds)) + (1 - score) * Math.log(odds / (1 + odds)));
      }
    }
  }
  let top = -Infinity;
  for (let k = 0; k < POINTS; k++) top = Math.max(top, (logs[k] += Math.log(products[k])));
  let mass = 0;
  let first = 0;
  let second = 0;
  for (let k = 0; k < POINTS; k++) {
    if (logs[k] < top - TAIL) continue;
    const weight = Math.exp(logs[k] - top);
    mass += weight;
    first += weight * k;
    second += weight * k * k;
  }
  const mean = first / mass;
  return { mean: low + step * mean, sd: step * Math.sqrt(Math.max(0, second / mass - mean * mean)) };
}
