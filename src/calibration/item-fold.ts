import { efficiency } from "./apme/efficiency.ts";
import type { BankValues } from "./bank-values.ts";
import type { Belief } from "./belief.ts";
import { CONTEXTS, Evidence } from "./evidence.ts";
import { Likelihood } from "./response-model.ts";

export const STATE_WIDTH = 40;

/**
 * Where each figure lies in an item's state. The logit is a·ability − d on the working scale, and the evidence about
 * (a, d) is a Gaussian in natural parameters, so that any prior can be joined to it later.
 */
export const enum State {
  keyRevision,
  responses,
  precisionAA,
  precisionAD,
  precisionDD,
  shiftA,
  shiftD,
  /** Sums over responses, weighted by effort, of 1, ability, ability², score, and score × ability. */
  weight,
  abilities,
  abilitySquares,
  scores,
  products,
  timed,
  slowness,
  /** APME's efficiency: the count, the mean, and the sum of squared deviations. */
  efficiencies,
  efficiencyMean,
  efficiencySquares,
  /** Running log likelihood ratios for the item having turned easier or harder. */
  easier,
  harder,
  /** The count of responses at the latest drift, negative if the item turned easier; 0 if it never drifted. */
  driftedAt,
  /** For each context, the evidence for the item's loading on it, and then the precision of that. */
  loadings,
  /** One number for each option: its count, plus its choosers' mean ability as a fraction. */
  options = State.loadings + 6,
}

export const TRACKED_OPTIONS = STATE_WIDTH - State.options;

/** Abilities within ± half of this fit in an option's fraction. */
const ABILITY_SPAN = 64;
/** The prior sds, of difficulty and relatively of discrimination, in the belief at which a response is linearised. */
const DIFFICULTY_SD = 1.4;
const SLOPE_SD = 0.3;
/** The change, in logits, that the drift test looks for, and the log likelihood ratio at which it is believed. */
const DRIFT_STEP = 1;
const DRIFT_THRESHOLD = 10;
/** The precision about d that the evidence from before a drift keeps. */
const PRECISION_AFTER_DRIFT = 0.5;
/** Loadings follow about an item's last 200 responses, as the learners' traits that they refer to are still settling. */
const LOADING_PERSISTENCE = 0.995;

const likelihood = new Likelihood();

/** Adds one row of evidence to an item's state. A newer key revision starts the state again; an older one is ignored. */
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
  const slopePrecision = 1 / (priorSlope * SLOPE_SD) ** 2;
  const centrePrecision = 1 / (priorSlope * DIFFICULTY_SD) ** 2;
  const aa = states[s + State.precisionAA] + slopePrecision + centre * centre * centrePrecision;
  const ad = states[s + State.precisionAD] - centre * centrePrecision;
  const dd = states[s + State.precisionDD] + centrePrecision;
  const shiftA = states[s + State.shiftA] + priorSlope * slopePrecision;
  const shiftD = states[s + State.shiftD];
  const slopeVariance = 1 / Math.max(aa - (ad * ad) / dd, slopePrecision);
  const a = (shiftA - (ad * shiftD) / dd) * slopeVariance;
  const lever = ability + ad / dd;
  const logit = a * lever - shiftD / dd;
  const variance = 1 / dd + lever * lever * slopeVariance;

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
  watchForDrift(states, s, slope, curvature);
}

/** Page's cumulative sum test, both ways. After a drift the older evidence is nearly dropped, so the estimate follows. */
function watchForDrift(states: Float64Array, s: number, slope: number, curvature: number): void {
  const cost = 0.5 * DRIFT_STEP * DRIFT_STEP * curvature;
  const easier = Math.max(0, states[s + State.easier] + DRIFT_STEP * slope - cost);
  const harder = Math.max(0, states[s + State.harder] - DRIFT_STEP * slope - cost);
  const drifted = Math.max(easier, harder) > DRIFT_THRESHOLD;
  states[s + State.easier] = drifted ? 0 : easier;
  states[s + State.harder] = drifted ? 0 : harder;
  if (!drifted) return;
  states[s + State.driftedAt] = (easier > harder ? -1 : 1) * states[s + State.responses];
  const kept = Math.min(1, PRECISION_AFTER_DRIFT / states[s + State.precisionDD]);
  for (let at = s + State.precisionAA; at <= s + State.shiftD; at++) states[at] *= kept;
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

/** Replaces the evidence about an item's parameters by a batch fit's, given on the bank's scale. Statistics stay. */
export function adoptFit(
  states: Float64Array,
  s: number,
  fit: { difficulty: Belief; discrimination: Belief },
  { origin, unit }: BankValues,
): void {
  const a = fit.discrimination.mean / unit;
  const b = origin + unit * fit.difficulty.mean;
  const slopePrecision = (unit / Math.max(fit.discrimination.sd, 0.01)) ** 2;
  const centrePrecision = 1 / Math.max(a * unit * fit.difficulty.sd, 0.001) ** 2;
  states[s + State.precisionAA] = slopePrecision + b * b * centrePrecision;
  states[s + State.precisionAD] = -b * centrePrecision;
  states[s + State.precisionDD] = centrePrecision;
  states[s + State.shiftA] = a * slopePrecision;
  states[s + State.shiftD] = states[s + State.easier] = states[s + State.harder] = 0;
}
