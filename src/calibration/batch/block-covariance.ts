import type { Coordinates } from "./coordinates.ts";
import { addScaled, dot, invert } from "../../maths/vectors.ts";
import type { Curves, ItemSums } from "./item-sums.ts";

/** Keeps a block with no information invertible. */
const RIDGE = 1e-6;
/** Shortens steps along a ridge, such as the one between the difficulty and the guessing of a flat item. */
const INFLATION = 0.01;

/**
 * An approximate inverse of the objective's curvature, in time and memory linear in items: each item's own block, plus
 * the two ways in which all items err together. N learners fix the scale's origin with variance 1/N and its log unit
 * with variance 1/2N. Times the gradient, the blocks give EM's step, and the other two terms remove the slow drift of
 * the whole scale that holds EM back on long tests.
 */
export class BlockCovariance {
  private readonly blocks: Float64Array;
  private readonly shift: Float32Array;
  private readonly stretch: Float32Array;
  private readonly shiftVariance: number;
  private readonly stretchVariance: number;

  constructor(
    private readonly coordinates: Coordinates,
    private readonly sums: ItemSums,
    learners: number,
  ) {
    this.blocks = sums.information;
    this.shift = new Float32Array(sums.gradient.length);
    this.stretch = new Float32Array(sums.gradient.length);
    this.shiftVariance = 1 / (learners + 1);
    this.stretchVariance = 1 / (2 * learners + 4);
  }

  /** Inverts the sums' information in place. `damping` stiffens a coordinate by that much of its gradient. */
  update(point: Float64Array, curves: Curves, damping: number): void {
    const { blocks } = this;
    const { width, free } = this.coordinates;
    const inflation = 1 + 1e-9 + damping * INFLATION;
    for (let block = 0; block < free.length / width; block++) {
      const first = block * width;
      for (let row = 0; row < width; row++) {
        const cells = (first + row) * width;
        const stiffness = RIDGE + damping * Math.abs(this.sums.gradient[first + row]);
        blocks[cells + row] = free[first + row] ? blocks[cells + row] * inflation + stiffness : Infinity;
        for (let column = row + 1; column < width; column++)
          blocks[(first + column) * width + row] = blocks[cells + column];
      }
      invert(blocks, first * width, width);
    }
    this.coordinates.scaleDirections(point, curves, this.shift, this.stretch);
  }

  multiply(vector: Float64Array, result: Float64Array): void {
    const { width } = this.coordinates;
    for (let first = 0; first < vector.length; first += width) {
      for (let index = first; index < first + width; index++) {
        let sum = 0;
        for (let column = 0; column < width; column++)
          sum += this.blocks[index * width + column] * vector[first + column];
        result[index] = sum;
      }
    }
    addScaled(result, this.shiftVariance * dot(this.shift, vector), this.shift);
    addScaled(result, this.stretchVariance * dot(this.stretch, vector), this.stretch);
  }

  between(first: number, second: number): number {
    const { width } = this.coordinates;
    const sameBlock = Math.floor(first / width) === Math.floor(second / width);
    return (
      (sameBlock ? this.blocks[first * width + (second % width)] : 0) +
      this.shiftVariance * this.shift[first] * this.shift[second] +
      this.stretchVariance * this.stretch[first] * this.stretch[second]
    );
  }
}
