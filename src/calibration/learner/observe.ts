import { type BankValues, CUE_SUMS, Sum } from "../bank-values.ts";
import { Effect, MEAN_EFFECTS } from "../effects.ts";
import { Evidence } from "../evidence.ts";
import { type ItemTable, Row, ROW_WIDTH } from "../item-table.ts";
import { addObservation } from "../maths/streamed-regression.ts";
import { Likelihood } from "../response-model.ts";
import { type Ability, formVariance } from "./ability.ts";
import { Forecast } from "./forecast.ts";
import { Field, findTopic, Leaf, type Learner, meetTopic, Memory, Topic } from "./state.ts";
import { effortOf, observeTime } from "./timing.ts";

export interface Observation {
  item: number;
  score: number;
  /** APME's modulated marks. */
  marks: number;
  /** NaN if unknown. */
  timeMs: number;
  /** Epoch ms; NaN if unknown. */
  at: number;
  /** The slot of the option chosen; −1 if none. */
  option: number;
  keyRevision: number;
}

/** The variance that a response adds to its topic's effect, as a share of the bank's topic variance. */
const TOPIC_DRIFT = 0.02;
/** The share of each trace in a memory that outlasts another attempt. */
const RECALL_PERSISTENCE = 0.6;
const SPACING_PERSISTENCE = 0.7;

const forecast = new Forecast();
const likelihood = new Likelihood();
const sensitivities = new Float64Array(Effect.count);

/** Takes in one response: updates the learner, their memory of the item and the bank's sums, and writes its evidence. */
export function observe(
  learner: Learner,
  memory: Float64Array,
  observation: Observation,
  table: ItemTable,
  values: BankValues,
  sums: Float64Array,
  evidence: Float64Array,
  offset: number,
): void {
  const { item, score, at } = observation;
  const { rows } = table;
  const row = item * ROW_WIDTH;
  const topics = table.topics[item];
  const guessing = rows[row + Row.guessing];
  forecast.make(learner.state, memory, item, table, values, at);
  for (let i = 0; i < topics.length; i++) meetTopic(learner, topics[i], values.effects[Effect.topicVariance]);
  const { state } = learner;
  const { ability } = forecast;

  const timeMs = observation.timeMs > 0 && observation.timeMs < Infinity ? Math.max(1, observation.timeMs) : 0;
  const logTime = timeMs > 0 ? Math.log(timeMs / 1000) : 0;
  const effort = timeMs > 0 ? effortOf(logTime, item, table, values) : 1;
  evidence[offset + Evidence.item] = item;
  evidence[offset + Evidence.score] = score;
  evidence[offset + Evidence.marks] = observation.marks;
  evidence[offset + Evidence.timeMs] = timeMs;
  evidence[offset + Evidence.option] = observation.option;
  evidence[offset + Evidence.keyRevision] = observation.keyRevision;
  evidence[offset + Evidence.ability] = ability.mean;
  evidence[offset + Evidence.abilityVariance] = ability.variance;
  evidence[offset + Evidence.effort] = effort;
  evidence[offset + Evidence.guessing] = guessing;
  evidence[offset + Evidence.priorMean] = rows[row + Row.priorMean];
  evidence[offset + Evidence.priorSd] = Math.max(0.3, rows[row + Row.priorSd]);
  evidence[offset + Evidence.priorSlope] = table.fixed(item) ? forecast.slope : 1;
  evidence[offset + Evidence.lastSurprise] = state[Field.lastSurprise];
  evidence[offset + Evidence.pace] = state[Field.speed] - values.speedMean;
  const usable = effort > 0.5 && memory[Memory.count] === 0;
  state[Field.lastDelay] = 0;
  evidence[offset + Evidence.slowness] =
    timeMs > 0 ? observeTime(state, logTime, usable, item, table, values, sums) : 0;

  sums[Sum.responses]++;
  likelihood.match(forecast.corrected, 0, guessing, score, 1);
  addObservation(sums, CUE_SUMS, forecast.cues, values.cueWeights, likelihood.slope, likelihood.curvature);

  likelihood.match(forecast.logit, forecast.variance, guessing, score, effort);
  const slope = forecast.slope * likelihood.slope;
  const curvature = forecast.slope * forecast.slope * likelihood.curvature;
  // A lucky answer adds 1 − σ to the chance, where a logit of ability adds about (1 − c)·σ·(1 − σ)·a.
  const chance = rows[row + Row.chance];
  sensitivities[Effect.guessing] =
    chance === 0 ? 0 : chance / (forecast.slope * Math.max(0.02, likelihood.expected - guessing));
  learnEffects(state, ability, values, slope, curvature, sums);
  updateBeliefs(state, ability, topics, values, slope, curvature, sums);
  recordHistory(state, topics, score, score - likelihood.expected, effort);
  state[Field.clock] += ability.gap;
  state[Field.lastAt] = at > 0 ? Math.max(at, state[Field.lastAt]) : state[Field.lastAt];
  remember(memory, score, state[Field.clock]);
}

/**
 * Recursive prediction error: each effect's feature is how far the predicted ability would move with it, allowing for
 * how much of it the learner's own belief has already absorbed.
 */
function learnEffects(
  state: Float64Array,
  ability: Ability,
  { effects }: BankValues,
  slope: number,
  curvature: number,
  sums: Float64Array,
): void {
  const { loading, persistence } = ability;
  const gain = loading * state[Field.variance] * curvature;
  for (let effect = 0; effect < MEAN_EFFECTS; effect++) {
    sensitivities[effect] = ability.amounts[effect] + state[Field.sensitivity + effect];
    state[Field.sensitivity + effect] -= gain * sensitivities[effect];
  }
  const topicShare = Math.min(1, ability.topicVariance / effects[Effect.topicVariance]);
  sensitivities[Effect.topicVariance] = (ability.topic * topicShare) / effects[Effect.topicVariance];
  sensitivities[Effect.drift] = state[Field.driftMean];
  sensitivities[Effect.formVariance] = persistence * state[Field.formMean];
  // Guessing lifts every answer a little, which difficulties absorb. Only its uneven part says anything.
  addObservation(sums, Sum.effects, sensitivities, effects, slope, curvature);

  const kept = 1 - loading * gain;
  state[Field.driftMean] = kept * (state[Field.driftMean] + state[Field.driftVariance] * loading * slope);
  state[Field.driftVariance] = kept * kept * state[Field.driftVariance] + 1;
  state[Field.formMean] = (1 - ability.variance * curvature) * sensitivities[Effect.formVariance] + slope;
}

/** A Kalman step on θ, then on form and each topic given θ. */
function updateBeliefs(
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

/** Keeps the recent history that the forecast reads. */
function recordHistory(
  state: Float64Array,
  topics: readonly number[],
  score: number,
  surprise: number,
  effort: number,
): void {
  const responses = ++state[Field.responses];
  const centred = score - 0.5;
  state[Field.practice] = Math.log(1 + responses / 10);
  state[Field.earlierSurprise] = state[Field.lastSurprise];
  state[Field.lastSurprise] = surprise;
  state[Field.lastScore] = centred;
  state[Field.recentScore] += 0.2 * (centred - state[Field.recentScore]);
  state[Field.meanScore] += (centred - state[Field.meanScore]) / Math.min(responses + 3, 100);
  state[Field.haste] += 0.3 * (1 - effort - state[Field.haste]);
  for (let i = 0; i < topics.length; i++) {
    const block = findTopic(state, topics[i]);
    if (i === 0) state[Field.run] = state[block + Topic.lastResponse] === responses - 1 ? state[Field.run] + 1 : 1;
    state[block + Topic.practice] = Math.log(1 + ++state[block + Topic.responses]);
    state[block + Topic.lastResponse] = responses;
    state[block + Topic.recent] += 0.4 * (centred - state[block + Topic.recent]);
    state[block + Topic.streak] = score === 1 ? state[block + Topic.streak] + 1 : 0;
  }
}

function remember(memory: Float64Array, score: number, clock: number): void {
  const gap = memory[Memory.count] === 0 ? 0 : Math.max(0, clock - memory[Memory.clock]);
  memory[Memory.count]++;
  memory[Memory.clock] = clock;
  memory[Memory.recall] = RECALL_PERSISTENCE * memory[Memory.recall] + score - 0.5;
  memory[Memory.spacing] = SPACING_PERSISTENCE * memory[Memory.spacing] + (score * Math.log(1 + gap / 10)) / 4;
}
