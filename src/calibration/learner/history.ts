import { Row } from "../item-table.ts";
import type { Likelihood } from "../../irt/likelihood.ts";
import { Context } from "./cues.ts";
import { Field, findTopic, Memory, Topic } from "./state.ts";

/** The share of a memory's recall trace that outlasts another attempt. */
const RECALL_PERSISTENCE = 0.6;
/** Traits and loadings are fitted to each other in turn, so each item starts with a small loading of its own. */
const TRAIT_SEED = 0.3;
/** Not `scatter`: stored loadings were fitted to the seeds that these six digits give. */
const GOLDEN_RATIO = 0.618034;

/** Keeps the running figures that the learner's cues are read from. */
export function recordResult(state: Float64Array, score: number, expected: number, effort: number): void {
  const responses = ++state[Field.responses];
  state[Field.practice] = Math.log(1 + responses / 10);
  state[Field.earlierSurprise] = 0.6 * (state[Field.earlierSurprise] + state[Field.lastSurprise]);
  state[Field.lastSurprise] = score - expected;
  state[Field.lastScore] = score - 0.5;
  state[Field.meanScore] += (score - 0.5 - state[Field.meanScore]) / Math.min(responses + 3, 100);
  state[Field.haste] += 0.3 * (1 - effort - state[Field.haste]);
}

/** Regresses the learner's residuals on the items' trait loadings, and on their hardness. */
export function recordResidual(
  state: Float64Array,
  item: number,
  rows: Float32Array,
  row: number,
  hardness: number,
  { slope, curvature }: Likelihood,
): void {
  const spun = item * GOLDEN_RATIO;
  const loading = rows[row + Row.loadings + Context.trait] + TRAIT_SEED * (spun - Math.floor(spun) - 0.5);
  state[Field.trait] += loading * slope;
  state[Field.traitPrecision] += loading * loading * curvature;
  state[Field.reach] += hardness * slope;
  state[Field.reachPrecision] += hardness * hardness * curvature;
}

/** Call it once the response is counted. */
export function recordOnTopics(state: Float64Array, topics: readonly number[], score: number): void {
  const responses = state[Field.responses];
  for (let i = 0; i < topics.length; i++) {
    const block = findTopic(state, topics[i]);
    if (i === 0) state[Field.run] = state[block + Topic.lastResponse] === responses - 1 ? state[Field.run] + 1 : 1;
    state[block + Topic.practice] = Math.log(1 + ++state[block + Topic.responses]);
    state[block + Topic.lastResponse] = responses;
    state[block + Topic.recent] += 0.4 * (score - 0.5 - state[block + Topic.recent]);
    state[block + Topic.streak] = score === 1 ? state[block + Topic.streak] + 1 : 0;
  }
}

/** Call it once the response is counted and the learner's clock has moved. */
export function remember(memory: Float64Array, state: Float64Array, score: number): void {
  memory[Memory.count]++;
  memory[Memory.clock] = state[Field.clock];
  memory[Memory.response] = state[Field.responses];
  memory[Memory.recall] = RECALL_PERSISTENCE * memory[Memory.recall] + score - 0.5;
}
