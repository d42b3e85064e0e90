import { type BankValues, CUE_SUMS, Sum } from "../bank-values.ts";
import { Effect, MEAN_EFFECTS } from "../effects.ts";
import { CONTEXTS, Evidence } from "../evidence.ts";
import { type ItemTable, Row, ROW_WIDTH } from "../item-table.ts";
import { addObservation } from "../../maths/streamed-regression.ts";
import { Likelihood } from "../../irt/likelihood.ts";
import type { Ability } from "./ability.ts";
import { Cue } from "./cues.ts";
import { Forecast } from "./forecast.ts";
import { recordOnTopics, recordResidual, recordResult, remember } from "./history.ts";
import { Field, type Learner, meetTopic, Memory } from "./state.ts";
import { effortOf, observePace, observeTime } from "./timing.ts";
import { updateBeliefs } from "./update.ts";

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

/** Difficulties absorb part of a change in guessing, and all of it where a learner is this likely to know the answer. */
const GUESSING_SHOWN = 0.6;
const GUESSING_HIDDEN = 1 / 3;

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
  const logTime = timeMs > 0 ? Math.log(timeMs / 1000) : NaN;
  observePace(state, logTime, sums);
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
  evidence[offset + Evidence.priorSlope] = table.fixed(item) ? forecast.slope : 1;
  for (let index = 0; index < CONTEXTS; index++)
    evidence[offset + Evidence.contexts + index] = forecast.contexts[index];
  const usable = effort > 0.5 && memory[Memory.count] === 0;

  evidence[offset + Evidence.slowness] =
    timeMs > 0 ? observeTime(state, logTime, score, usable, item, table, values, sums) : 0;

  sums[Sum.responses]++;
  likelihood.match(forecast.corrected, 0, guessing, score, 1);
  addObservation(sums, CUE_SUMS, forecast.cues, values.cueWeights, likelihood.slope, likelihood.curvature);

  likelihood.match(forecast.logit, forecast.variance, guessing, score, effort);
  const slope = forecast.slope * likelihood.slope;
  const curvature = forecast.slope * forecast.slope * likelihood.curvature;
  sensitivities[Effect.guessing] =
    guessingLift(rows[row + Row.chance], likelihood.expected - guessing) / forecast.slope;
  learnEffects(state, ability, values, slope, curvature, sums);
  updateBeliefs(state, ability, topics, values, slope, curvature, sums);
  recordResidual(state, item, rows, row, forecast.cues[Cue.hardness], likelihood);
  recordResult(state, score, likelihood.expected, effort);
  recordOnTopics(state, topics, score);
  state[Field.clock] += ability.gap;
  if (at > 0) state[Field.lastAt] = at;
  remember(memory, state, score);
}

/** The logits that a unit of the guessing effect is worth, chance / (P − c), counted only where luck shows. */
function guessingLift(chance: number, known: number): number {
  return GUESSING_SHOWN * chance * Math.max(0, 1 / Math.max(0.02, known) - 1 / GUESSING_HIDDEN);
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
  addObservation(sums, Sum.effects, sensitivities, effects, slope, curvature);

  const kept = 1 - loading * gain;
  state[Field.driftMean] = kept * (state[Field.driftMean] + state[Field.driftVariance] * loading * slope);
  state[Field.driftVariance] = kept * kept * state[Field.driftVariance] + 1;
  state[Field.formMean] = (1 - ability.variance * curvature) * sensitivities[Effect.formVariance] + slope;
}
