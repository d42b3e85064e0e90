import { invert } from "../../maths/vectors.ts";
import type { Objective } from "./objective.ts";
import type { Steps } from "./steps.ts";

/** The covariance of the estimates of two coordinates. */
export interface Covariance {
  between(first: number, second: number): number;
}

const MAX_COORDINATES = 64;
const NUDGE = 1e-4;

/**
 * The inverse of the whole observed information, from differences of the gradient. It costs an evaluation for each
 * coordinate, so it is for short tests, which are also where items' errors depend on each other most. Undefined if
 * there are too many coordinates, or the point is no strict maximum. The objective must have been evaluated at `point`.
 */
export function* fullCovariance(objective: Objective, point: Float64Array): Steps<Covariance | undefined> {
  const free: number[] = [];
  for (let index = 0; index < point.length; index++)
    if (objective.coordinates.free[index] && free.push(index) > MAX_COORDINATES) return undefined;
  const size = free.length;
  const { gradient } = objective.sums;
  const atPoint = free.map((index) => gradient[index]);
  const matrix = new Float64Array(size * size);
  for (const [row, index] of free.entries()) {
    yield* objective.evaluate(point.with(index, point[index] + NUDGE));
    free.forEach((other, column) => {
      const half = (atPoint[column] - gradient[other]) / NUDGE / 2;
      matrix[row * size + column] += half;
      matrix[column * size + row] += half;
    });
  }
  yield* objective.evaluate(point);
  if (!invert(matrix, 0, size)) return undefined;
  return {
    between(first, second) {
      const [row, column] = [free.indexOf(first), free.indexOf(second)];
      return row < 0 || column < 0 ? 0 : matrix[row * size + column];
    },
  };
}
