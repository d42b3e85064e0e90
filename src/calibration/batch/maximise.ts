import { clamp } from "../maths/clamp.ts";
import type { Objective } from "./objective.ts";
import type { Steps } from "./steps.ts";
import { addScaled, dot } from "./vectors.ts";

const MEMORY = 6;
const MAX_ITERATIONS = 500;
const MAX_HALVINGS = 12;
const MAX_MOVE = 1.5;
/** The search ends when the next step would move estimates by about this share of their standard errors. */
const TOLERANCE = 1e-3;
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
  let value = yield* objective.evaluate(point);

  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    ascentDirection(objective, history, previous, direction);
    if (dot(direction, gradient) <= TOLERANCE ** 2 * estimated) return true;
    onIteration();
    const { step, fall } = history.length === MEMORY ? history.shift()! : newSecant(point.length);
    for (let index = 0; index < step.length; index++) step[index] = clamp(direction[index], -MAX_MOVE, MAX_MOVE);
    fall.set(gradient);
    previous.set(point);

    let reached = -Infinity;
    const floor = value - NOISE * Math.abs(value);
    for (let halvings = 0; halvings < MAX_HALVINGS && !(reached >= floor); halvings++) {
      if (halvings > 0) addScaled(step, -0.5, step);
      point.set(previous);
      addScaled(point, 1, step);
      reached = yield* objective.evaluate(point);
    }
    if (reached >= floor) {
      value = reached;
      addScaled(fall, -1, gradient);
      const curvature = dot(step, fall);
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
