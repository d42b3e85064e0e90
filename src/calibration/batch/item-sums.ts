/** An item's curve is P(θ) = c + (1 − c)·σ(slope·θ + intercept), where θ is N(0, 1). These index its three numbers. */
export const SLOPE = 0;
export const INTERCEPT = 1;
export const GUESSING = 2;

/** Every item's curve, at `3 * item`. */
export type Curves = Float64Array;

/**
 * By item, the gradient of an objective and its information: an approximation to the curvature with no terms between
 * items. An item has `width` coordinates, which is 3 where guessing is estimated and otherwise 2. Only the upper
 * triangle of its `width` by `width` block is kept.
 */
export class ItemSums {
  readonly gradient: Float64Array;
  readonly information: Float64Array;

  constructor(
    blocks: number,
    readonly width: number,
  ) {
    this.gradient = new Float64Array(blocks * width);
    this.information = new Float64Array(blocks * width * width);
  }

  clear(): void {
    this.gradient.fill(0);
    this.information.fill(0);
  }

  /** Where a block's information on two coordinates lies. `row` is at most `column`. */
  cell(block: number, row: number, column: number): number {
    return (block * this.width + row) * this.width + column;
  }

  addInformation(block: number, slope: number, between: number, intercept: number): void {
    const corner = block * this.width * this.width;
    this.information[corner] += slope;
    this.information[corner + 1] += between;
    this.information[corner + this.width + 1] += intercept;
  }

  /** Adds to the third column of a block of width 3. */
  addGuessingInformation(block: number, withSlope: number, withIntercept: number, guessing: number): void {
    this.information[block * 9 + 2] += withSlope;
    this.information[block * 9 + 5] += withIntercept;
    this.information[block * 9 + 8] += guessing;
  }

  /** Counts a block's responses `weight` times. */
  weigh(block: number, weight: number): void {
    const { width } = this;
    for (let index = block * width; index < (block + 1) * width; index++) this.gradient[index] *= weight;
    for (let cell = block * width ** 2; cell < (block + 1) * width ** 2; cell++) this.information[cell] *= weight;
  }

  /** The chain rule for a change of one coordinate, where `derivative` is the old one's with respect to the new. */
  rescale(block: number, coordinate: number, derivative: number): void {
    this.gradient[block * this.width + coordinate] *= derivative;
    for (let row = 0; row <= coordinate; row++) this.information[this.cell(block, row, coordinate)] *= derivative;
    for (let column = coordinate; column < this.width; column++)
      this.information[this.cell(block, coordinate, column)] *= derivative;
  }
}
