import { type BankValues, Sum } from "../bank-values.ts";
import { Effect, MEAN_EFFECTS } from "../effects.ts";
import { type Ability, formVariance } from "./ability.ts";
import { Field, findTopic, Leaf } from "./state.ts";

/** The variance that a response adds to its topic's effect, as a share of the bank's topic variance. */
const TOPIC_DRIFT = 0.02;

/** A Kalman step on θ, then on form and each topic given θ. */
export function updateBeliefs(
  state: Float64Array,
  ability: Ability,
  topics: readonly number[],
  { effects }: BankValues,
  slope: number,
  curvature: number,
  sums: Float64Array,
): void {
  const { loading, overall, persistence } = ability;
  const variance = state[Field.variance];
  const kept = 1 - loading * loading * variance * curvature;
  const mean = overall + loading * variance * slope;
  reviseStart(state, mean, kept, sums);
  state[Field.lastMean] = state[Field.base] = mean;
  for (let effect = 0; effect < MEAN_EFFECTS; effect++)
    state[Field.base] -= state[Field.sensitivity + effect] * effects[effect];
  state[Field.variance] = variance * kept + effects[Effect.drift];

  const precision = curvature / kept;
  const pull = slope / kept + precision * loading * overall;
  state[Field.form + Leaf.variance] = formVariance(state, effects, persistence);
  state[Field.form + Leaf.intercept] *= persistence;
  state[Field.form + Leaf.slope] *= persistence;
  updateLeaf(state, Field.form, 1, pull, precision, loading);
  for (let i = 0; i < topics.length; i++) {
    const block = findTopic(state, topics[i]);
    updateLeaf(state, block, 1 / topics.length, pull, precision, loading);
    state[block + Leaf.variance] += TOPIC_DRIFT * effects[Effect.topicVariance];
  }
}

/** Given θ, the response moves a leaf that has this `share` in the ability by covariance·(pull − precision·loading·θ). */
function updateLeaf(
  state: Float64Array,
  at: number,
  share: number,
  pull: number,
  precision: number,
  loading: number,
): void {
  const covariance = share * state[at + Leaf.variance];
  state[at + Leaf.intercept] += covariance * pull;
  state[at + Leaf.slope] -= covariance * precision * loading;
  state[at + Leaf.variance] -= covariance * covariance * precision;
}

/** Smooths the belief about the learner's starting ability, and swaps it for the old one in the population's sums. */
function reviseStart(state: Float64Array, mean: number, kept: number, sums: Float64Array): void {
  const share = state[Field.startCovariance] / state[Field.variance];
  countStart(state, -1, sums);
  state[Field.startMean] += share * (mean - state[Field.lastMean]);
  state[Field.startVariance] -= share * state[Field.startCovariance] * (1 - kept);
  state[Field.startCovariance] *= kept;
  countStart(state, 1, sums);
}

/** With reliability w, the responses alone put the start at z = prior + shift/w. Adds w², w²·z and w²·(z² − its noise). */
function countStart(state: Float64Array, sign: number, sums: Float64Array): void {
  const reliability = 1 - state[Field.startVariance] / state[Field.priorVariance];
  const weighted = state[Field.startMean] - (1 - reliability) * state[Field.priorMean];
  sums[Sum.learners] += sign * reliability;
  sums[Sum.startWeight] += sign * reliability * reliability;
  sums[Sum.start] += sign * reliability * weighted;
  sums[Sum.startSquares] += sign * (weighted * weighted - reliability * state[Field.startVariance]);
}
