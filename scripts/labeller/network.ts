import type { Random } from "../../src/maths/random.ts";
import { EPISODES } from "../../src/coldstart/episodes/episode.ts";
import { Gru } from "./gru.ts";
import { Parameter } from "./parameter.ts";

export const CLASSES = EPISODES.length;
/** Numbers in a feature's row, and in each direction's state. */
export const WIDTH = 24;
export const MEMORY = 16;

const FEATURE_DROPOUT = 0.55;
const UNIT_DROPOUT = 0.2;
const TABLE_RATE = 0.05;
/** AdaGrad's starting sum, which keeps a rare feature's first step small. */
const FIRST_SQUARE = 0.01;
const DENSE_RATE = 0.004;
const DENSE_DECAY = 0.05;
/** Weight of the loss on a sentence's own scores, which keeps the table useful without its context. */
const ALONE = 0.3;

/** A sentence to learn from: rows of the feature table with their weights, and the wanted probabilities. */
export interface Example {
  rows: Int32Array;
  weights: Float32Array;
  target: Float32Array;
}

/** The cross-entropy's gradient: softmax(scores) − target. */
function lossGradient(scores: Float32Array, target: Float32Array): Float32Array {
  const top = Math.max(...scores);
  const odds = scores.map((score) => Math.exp(score - top));
  const total = odds.reduce((sum, value) => sum + value);
  return odds.map((value, episode) => value / total - target[episode]);
}

/**
 * A sentence is the weighted sum x of its features' rows. A GRU reads the trace in each direction, and
 * scores = x[0..8] + V·[forward state, backward state].
 */
export class Network {
  readonly table: Float32Array;
  readonly directions: Gru[];
  readonly output: Parameter;
  private readonly squares: Float32Array;

  constructor(
    features: number,
    private readonly random: Random,
  ) {
    this.table = new Float32Array(features * WIDTH);
    this.squares = new Float32Array(features).fill(FIRST_SQUARE);
    this.directions = [new Gru(WIDTH, MEMORY, random), new Gru(WIDTH, MEMORY, random)];
    this.output = new Parameter(CLASSES, 2 * MEMORY, 0.3, random);
  }

  /** One gradient step on a run of sentences. `pace` falls from 1 to 0 over the training. */
  learn(examples: Example[], pace: number): void {
    const { table, random } = this;
    const kept = examples.map(({ weights }) =>
      weights.map((weight) => (random() < FEATURE_DROPOUT ? 0 : weight / (1 - FEATURE_DROPOUT))),
    );
    const sums = examples.map(({ rows }, at) => {
      const sum = new Float32Array(WIDTH);
      rows.forEach((row, feature) => {
        const weight = kept[at][feature];
        if (weight) for (let unit = 0; unit < WIDTH; unit++) sum[unit] += weight * table[row * WIDTH + unit];
      });
      return sum;
    });
    const forward = this.directions[0].run(sums);
    const backward = this.directions[1].run(sums.toReversed());

    const sumGradients = examples.map(() => new Float32Array(WIDTH));
    const stateGradients = examples.map(({ target }, at) => {
      const states = new Float32Array(2 * MEMORY);
      states.set(forward.states[at]);
      states.set(backward.states[examples.length - 1 - at], MEMORY);
      const mask = states.map(() => (random() < UNIT_DROPOUT ? 0 : 1 / (1 - UNIT_DROPOUT)));
      const seen = states.map((state, unit) => state * mask[unit]);
      const scores = sums[at].slice(0, CLASSES);
      const alone = lossGradient(scores, target);
      this.output.apply(seen, scores);
      const error = lossGradient(scores, target);
      sumGradients[at].set(error.map((value, episode) => value + ALONE * alone[episode]));
      const gradient = new Float32Array(2 * MEMORY);
      this.output.back(seen, error, gradient);
      return gradient.map((value, unit) => value * mask[unit]);
    });
    forward.back(stateGradients, sumGradients);
    backward.back(stateGradients.map((gradient) => gradient.subarray(MEMORY)).reverse(), sumGradients.toReversed());

    examples.forEach(({ rows }, at) => this.stepRows(rows, kept[at], sumGradients[at], pace));
    const dense = this.directions.flatMap(({ input, recurrent, bias }) => [input, recurrent, bias]);
    for (const parameter of [...dense, this.output]) parameter.step(DENSE_RATE * pace, DENSE_DECAY);
  }

  /** AdaGrad, with one step size for each row. */
  private stepRows(rows: Int32Array, weights: Float32Array, gradient: Float32Array, pace: number): void {
    const { table, squares } = this;
    const square = gradient.reduce((sum, value) => sum + value * value, 0) / WIDTH;
    rows.forEach((row, feature) => {
      const weight = weights[feature];
      if (!weight) return;
      squares[row] += weight * weight * square;
      const step = (TABLE_RATE * Math.min(1, 2 * pace) * weight) / Math.sqrt(squares[row]);
      for (let unit = 0; unit < WIDTH; unit++) table[row * WIDTH + unit] -= step * gradient[unit];
    });
  }
}
