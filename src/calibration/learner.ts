import type { BankValues } from "./bank-values.ts";
import type { Belief } from "./belief.ts";
import { Evidence } from "./evidence.ts";
import type { ItemTable } from "./item-table.ts";
import { logistic } from "./maths/logistic.ts";

/** One learner's memory of one item: all zeros when unseen. */
export const MEMORY_WIDTH = 4;

export interface Learner {
  state: Float64Array;
}

export interface Observation {
  item: number;
  score: number;
  marks: number;
  timeMs: number;
  at: number;
  option: number;
  keyRevision: number;
}

export function newLearner(_values: BankValues): Learner {
  return { state: Float64Array.of(0, 1, 0) };
}

export function packLearner(learner: Learner): Float64Array {
  return learner.state.slice();
}

export function unpackLearner(packed: Float64Array): Learner {
  return { state: packed.slice() };
}

export function learnerResponses(learner: Learner): number {
  return learner.state[2];
}

export function overallAbility(learner: Learner, _values: BankValues): Belief {
  return { mean: learner.state[0], sd: Math.sqrt(learner.state[1]) };
}

export function topicAbility(learner: Learner, _topic: number, values: BankValues): Belief {
  return overallAbility(learner, values);
}

export function learnerTopics(_learner: Learner): number[] {
  return [];
}

export function abilityOn(
  learner: Learner,
  _memory: Float64Array,
  _item: number,
  _table: ItemTable,
  values: BankValues,
  _at: number,
): Belief {
  return overallAbility(learner, values);
}

export function predict(
  learner: Learner,
  _memory: Float64Array,
  item: number,
  table: ItemTable,
  _values: BankValues,
  _at: number,
): number {
  const variance = learner.state[1] + table.difficultySd(item) ** 2;
  const a = table.discrimination(item);
  const c = table.guessing(item);
  return (
    c + (1 - c) * logistic((a * (learner.state[0] - table.difficulty(item))) / Math.sqrt(1 + 0.35 * a * a * variance))
  );
}

export function expectedTimeMs(
  _learner: Learner,
  _item: number,
  _table: ItemTable,
  _values: BankValues,
): number | undefined {
  return undefined;
}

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
  const { state } = learner;
  const { item, score } = observation;
  const p = predict(learner, memory, item, table, values, observation.at);
  const a = table.discrimination(item);
  const damping = 1 / (1 + a * a * (state[1] + table.difficultySd(item) ** 2) * p * (1 - p));
  const gradient = a * (score - p) * damping;
  const curvature = a * a * p * (1 - p) * damping;
  const own = 1 - curvature * table.difficultySd(item) ** 2;
  evidence.set(
    [
      item,
      score,
      observation.marks,
      observation.timeMs,
      observation.option,
      observation.keyRevision,
      state[0],
      state[1],
      (curvature * table.difficulty(item) - gradient) / own,
      curvature / own,
    ],
    offset + Evidence.item,
  );
  state[0] += state[1] * gradient;
  state[1] *= 1 - state[1] * curvature;
  state[2]++;
  memory[0]++;
  sums[0]++;
}
