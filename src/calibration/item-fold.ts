import { efficiency } from "./apme/efficiency.ts";
import type { BankValues } from "./bank-values.ts";
import type { Belief } from "../maths/belief.ts";
import { watchForDrift } from "./drift.ts";
import { CONTEXTS, Evidence } from "./evidence.ts";
import { State, STATE_WIDTH, TRACKED_OPTIONS } from "./item-state.ts";
import { Likelihood } from "../irt/likelihood.ts";

export { STATE_WIDTH };

/** Abilities within ± half of this fit in an option's fraction. */
const ABILITY_SPAN = 64;
/** The prior sds, of difficulty and relatively of discrimination, in the belief at which a response is linearised. */
const DIFFICULTY_SD = 1.4;
const SLOPE_SD = 0.3;
/** Loadings follow about an item's last 200 responses, as the learners' traits that they refer to are still settling. */
const LOADING_PERSISTENCE = 0.995;

const likelihood = new Likelihood();

/**
 * Adds one row of evidence to an item's state. A newer key revision starts the state again; an older one is ignored.
 * It uses only arithmetic and square roots, so that every runtime gives the same bits.
 */
export function foldEvidence(states: Float64Array, s: number, evidence: Float64Array, e: number): void {
  const keyRevision = evidence[e + Evidence.keyRevision];
  if (keyRevision < states[s + State.keyRevision]) return;
  if (keyRevision > states[s + State.keyRevision]) {
    states.fill(0, s, s + STATE_WIDTH);
    states[s + State.keyRevision] = keyRevision;
  }
  states[s + State.responses]++;
  foldOutcome(states, s, evidence, e);
  foldStatistics(states, s, evidence, e);
}

/** Moment matching on the logit, at the belief that the state and the stamped prior make together. */
function foldOutcome(states: Float64Array, s: number, evidence: Float64Array, e: number): void {
  const ability = evidence[e + Evidence.ability];
  const centre = evidence[e + Evidence.priorMean];
  const priorSlope = evidence[e + Evidence.priorSlope];
  const perSlope = 1 / (priorSlope * priorSlope);
  const slopePrecision = perSlope * (1 / (SLOPE_SD * SLOPE_SD));
  const centrePrecision = perSlope * (1 / (DIFFICULTY_SD * DIFFICULTY_SD));
  const aa = states[s + State.precisionAA] + slopePrecision + centre * centre * centrePrecision;
  const ad = states[s + State.precisionAD] - centre * centrePrecision;
  const dd = states[s + State.precisionDD] + centrePrecision;
  const shiftA = states[s + State.shiftA] + priorSlope * slopePrecision;
  const shiftD = states[s + State.shiftD];
  const dVariance = 1 / dd;
  const slopeVariance = dd / Math.max(aa * dd - ad * ad, slopePrecision * dd);
  const a = (shiftA - ad * shiftD * dVariance) * slopeVariance;
  const lever = ability + ad * dVariance;
  const logit = a * lever - shiftD * dVariance;
  const variance = dVariance + lever * lever * slopeVariance;

  likelihood.match(
    logit,
    variance + a * a * evidence[e + Evidence.abilityVariance],
    evidence[e + Evidence.guessing],
    evidence[e + Evidence.score],
    evidence[e + Evidence.effort],
  );
  const { slope, curvature } = likelihood;
  const cavity = 1 / (1 - curvature * variance);
  const precision = curvature * cavity;
  const shift = (slope + curvature * logit) * cavity;
  states[s + State.precisionAA] += precision * ability * ability;
  states[s + State.precisionAD] -= precision * ability;
  states[s + State.precisionDD] += precision;
  states[s + State.shiftA] += shift * ability;
  states[s + State.shiftD] -= shift;

  for (let index = 0, at = s + State.loadings; index < CONTEXTS; index++, at += 2) {
    const context = evidence[e + Evidence.contexts + index];
    states[at] = LOADING_PERSISTENCE * states[at] + slope * context;
    states[at + 1] = LOADING_PERSISTENCE * states[at + 1] + curvature * context * context;
  }
  watchForDrift(states, s, likelihood.expected, evidence[e + Evidence.score], evidence[e + Evidence.effort]);
}

function foldStatistics(states: Float64Array, s: number, evidence: Float64Array, e: number): void {
  const ability = evidence[e + Evidence.ability];
  const effort = evidence[e + Evidence.effort];
  const score = evidence[e + Evidence.score];
  states[s + State.weight] += effort;
  states[s + State.abilities] += effort * ability;
  states[s + State.abilitySquares] += effort * ability * ability;
  states[s + State.scores] += effort * score;
  states[s + State.products] += effort * score * ability;

  if (evidence[e + Evidence.slowness] !== 0) {
    states[s + State.timed]++;
    states[s + State.slowness] += evidence[e + Evidence.slowness];
  }
  if (evidence[e + Evidence.timeMs] > 0) {
    const eta = efficiency(evidence[e + Evidence.marks], evidence[e + Evidence.timeMs]);
    const deviation = eta - states[s + State.efficiencyMean];
    states[s + State.efficiencyMean] += deviation / ++states[s + State.efficiencies];
    states[s + State.efficiencySquares] += deviation * (eta - states[s + State.efficiencyMean]);
  }
  const option = evidence[e + Evidence.option] | 0;
  if (option >= 0 && option < TRACKED_OPTIONS) {
    const count = Math.floor(states[s + State.options + option]);
    const fraction = states[s + State.options + option] - count;
    const chooser = Math.min(0.99, Math.max(0.01, 0.5 + ability / ABILITY_SPAN));
    states[s + State.options + option] += 1 + (chooser - fraction) / (count + 1);
  }
}

/** How many chose an option, and their mean ability on the working scale. */
export function optionTally(states: Float64Array, s: number, option: number): { count: number; ability: number } {
  const packed = states[s + State.options + option];
  return { count: Math.floor(packed), ability: ((packed % 1) - 0.5) * ABILITY_SPAN };
}

/**
 * Replaces the evidence about an item's parameters by a batch fit's, given on the bank's scale. Statistics stay. An item
 * that has drifted keeps its own, as the fit mixes before and after.
 */
export function adoptFit(
  states: Float64Array,
  s: number,
  fit: { difficulty: Belief; discrimination: Belief },
  { origin, unit }: BankValues,
): void {
  if (states[s + State.driftedAt] !== 0) return;
  const a = fit.discrimination.mean / unit;
  const b = origin + unit * fit.difficulty.mean;
  const slopePrecision = (unit / Math.max(fit.discrimination.sd, 0.01)) ** 2;
  const centrePrecision = 1 / Math.max(a * unit * fit.difficulty.sd, 0.001) ** 2;
  states[s + State.precisionAA] = slopePrecision + b * b * centrePrecision;
  states[s + State.precisionAD] = -b * centrePrecision;
  states[s + State.precisionDD] = centrePrecision;
  states[s + State.shiftA] = a * slopePrecision;
  states[s + State.shiftD] = 0;
}
