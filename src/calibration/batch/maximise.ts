import type { Objective } from "./objective.ts";
import type { Steps } from "./steps.ts";
import { addScaled, dot } from "../../maths/vectors.ts";

const MEMORY = 6;
const MAX_ITERATIONS = 300;
const MAX_HALVINGS = 12;
const MAX_MOVE = 1.5;
/** The search ends when the next step would move estimates by about this share of their standard errors. */
const TOLERANCE = 1e-3;
/** It also ends on a ridge: when this many iterations have gained less than this for each coordinate. */
const RIDGE_ITERATIONS = 10;
const RIDGE_GAIN = 2e-4;
/** The quadrature's relative error, within which a fall in the objective is no fall. */
const NOISE = 1e-8;

/** An earlier step, and how the gradient fell along it. Single precision is plenty for a guide, and halves the memory. */
interface Secant {
  step: Float32Array;
  fall: Float32Array;
  curvature: number;
}

/**
 * Moves `point` to the objective's maximum by L-BFGS, with the EM step in place of the raw gradient. It leaves the
 * objective evaluated there, and returns whether it converged.
 */
export function* maximise(objective: Objective, point: Float64Array, onIteration: () => void): Steps<boolean> {
  const { gradient } = objective.sums;
  const estimated = objective.coordinates.free.reduce((count, free) => count + free, 0);
  const direction = new Float64Array(point.length);
  const previous = new Float64Array(point.length);
  const history: Secant[] = [];
  const values = Array.from({ length: RIDGE_ITERATIONS }, () => -Infinity);
  let value = yield* objective.evaluate(point);

  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    ascentDirection(objective, history, previous, direction);
    if (dot(direction, gradient) <= TOLERANCE ** 2 * estimated) return true;
    if (value - values.at(-RIDGE_ITERATIONS)! < RIDGE_GAIN * estimated) return true;
    values.push(value);
    onIteration();
    const { step, fall } = history.length === MEMORY ? history.shift()! : newSecant(point.length);
    limitStep(direction, objective.sums.width, step);
    fall.set(gradient);
    previous.set(point);

    let reached = -Infinity;
    const floor = value - NOISE * Math.abs(value);
    let tries = 0;
    while (tries <= MAX_HALVINGS && !(reached >= floor)) {
      if (tries++ > 0) addScaled(step, -0.5, step);
      point.set(previous);
      addScaled(point, 1, step);
      reached = yield* objective.evaluate(point);
    }
    if (reached >= floor) {
      value = reached;
      addScaled(fall, -1, gradient);
      const curvature = dot(step, fall);
      // A step that had to be halved shows that the history misleads.
      if (tries > 1 || curvature <= 0) history.length = 0;
      if (curvature > 0) history.push({ step, fall, curvature });
    } else {
      point.set(previous);
      value = yield* objective.evaluate(point);
      if (history.length === 0) return false;
      history.length = 0;
    }
  }
  return false;
}

/** Shortens each item's move that is too long, but keeps its heading, as an item's coordinates must move together. */
function limitStep(direction: Float64Array, width: number, step: Float32Array): void {
  for (let first = 0; first < step.length; first += width) {
    let longest = MAX_MOVE;
    for (let index = first; index < first + width; index++) longest = Math.max(longest, Math.abs(direction[index]));
    for (let index = first; index < first + width; index++) step[index] = (direction[index] * MAX_MOVE) / longest;
  }
}

function newSecant(size: number): Secant {
  return { step: new Float32Array(size), fall: new Float32Array(size), curvature: 0 };
}

/** L-BFGS's two-loop recursion. */
function ascentDirection(
  objective: Objective,
  history: Secant[],
  scratch: Float64Array,
  direction: Float64Array,
): void {
  scratch.set(objective.sums.gradient);
  const shares = history.toReversed().map(({ step, fall, curvature }) => {
    const share = dot(step, scratch) / curvature;
    addScaled(scratch, -share, fall);
    return share;
  });
  objective.covariance.multiply(scratch, direction);
  for (const { step, fall, curvature } of history)
    addScaled(direction, shares.pop()! - dot(fall, direction) / curvature, step);
}
