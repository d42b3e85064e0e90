import { Likelihood } from "../irt/likelihood.ts";
import { efficiency } from "./apme/efficiency.ts";
import { watchForDrift } from "./drift.ts";
import { type Evidence, foldedScore, talliedWeight } from "./evidence.ts";
import { clearState, countChoice, type ItemState } from "./item-state.ts";
import { FOLD_DIFFICULTY_SD, FOLD_SLOPE_SD, LOADING_PERSISTENCE } from "./parameters.ts";

const likelihood = new Likelihood();

/** Adds a response to its item's state. It uses only arithmetic and square roots, so that every runtime gives the same bits. */
export function foldEvidence(state: ItemState, evidence: Evidence): void {
  if (!tally(state, evidence)) return;
  foldOutcome(state, evidence);
  foldLoadings(state, evidence);
  watchForDrift(state, likelihood.expected, foldedScore(evidence), Math.abs(evidence.weight));
}

/**
 * Counts a response in the item's statistics, and says whether it did. A newer key revision starts the state again; an
 * older one is ignored.
 */
export function tally(state: ItemState, evidence: Evidence): boolean {
  const { keyRevision, ability, score } = evidence;
  const weight = talliedWeight(evidence);
  if (keyRevision < state.keyRevision) return false;
  if (keyRevision > state.keyRevision) {
    clearState(state);
    state.keyRevision = keyRevision;
  }
  state.responses++;
  state.weight += weight;
  state.abilities += weight * ability;
  state.abilitySquares += weight * ability * ability;
  state.scores += weight * score;
  state.products += weight * score * ability;
  if (evidence.slowness !== 0) {
    state.timed++;
    state.slowness += evidence.slowness;
  }
  if (evidence.timeMs > 0) {
    // Welford's update.
    const eta = efficiency(evidence.marks, evidence.timeMs);
    const deviation = eta - state.efficiencyMean;
    state.efficiencyMean += deviation / ++state.efficiencies;
    state.efficiencySquares += deviation * (eta - state.efficiencyMean);
  }
  countChoice(state, evidence.option | 0, ability);
  return true;
}

/**
 * Assumed density filtering of (a, d). The state and the stamped prior give the logit a·θ − d a mean μ and a variance v.
 * With the response's gradient g and information I there, its Gaussian site has precision λ = I / (1 − I·v) and shift
 * (g + I·μ) / (1 − I·v), along the direction (θ, −1).
 */
function foldOutcome(state: ItemState, evidence: Evidence): void {
  const { ability, priorMean, priorSlope } = evidence;
  const slopePrecision = 1 / (priorSlope * priorSlope * FOLD_SLOPE_SD * FOLD_SLOPE_SD);
  const difficultyPrecision = 1 / (priorSlope * priorSlope * FOLD_DIFFICULTY_SD * FOLD_DIFFICULTY_SD);
  const aa = state.precisionAA + slopePrecision + priorMean * priorMean * difficultyPrecision;
  const ad = state.precisionAD - priorMean * difficultyPrecision;
  const dd = state.precisionDD + difficultyPrecision;
  const interceptVariance = 1 / dd;
  const slopeVariance = dd / Math.max(aa * dd - ad * ad, slopePrecision * dd);
  const a = (state.shiftA + priorSlope * slopePrecision - ad * state.shiftD * interceptVariance) * slopeVariance;
  const lever = ability + ad * interceptVariance;
  const logit = a * lever - state.shiftD * interceptVariance;
  const variance = interceptVariance + lever * lever * slopeVariance;

  const weight = Math.abs(evidence.weight) * (1 + state.extraMarks);
  likelihood.match(
    logit,
    variance + a * a * evidence.abilityVariance,
    evidence.guessing,
    foldedScore(evidence),
    weight,
  );
  const { gradient, information } = likelihood;
  const cavity = 1 / (1 - information * variance);
  const precision = information * cavity;
  const shift = (gradient + information * logit) * cavity;
  state.precisionAA += precision * ability * ability;
  state.precisionAD -= precision * ability;
  state.precisionDD += precision;
  state.shiftA += shift * ability;
  state.shiftD -= shift;
}

/** A fading regression of the item's residuals on each of the learner's contexts. */
function foldLoadings(state: ItemState, { surprise, manner, trait }: Evidence): void {
  const { gradient, information } = likelihood;
  state.surpriseShift = LOADING_PERSISTENCE * state.surpriseShift + gradient * surprise;
  state.surprisePrecision = LOADING_PERSISTENCE * state.surprisePrecision + information * surprise * surprise;
  state.mannerShift = LOADING_PERSISTENCE * state.mannerShift + gradient * manner;
  state.mannerPrecision = LOADING_PERSISTENCE * state.mannerPrecision + information * manner * manner;
  state.traitShift = LOADING_PERSISTENCE * state.traitShift + gradient * trait;
  state.traitPrecision = LOADING_PERSISTENCE * state.traitPrecision + information * trait * trait;
}
