import type { Random } from "../../src/maths/random.ts";

/** A matrix of weights, row by row, with its gradient and its RMSProp state. */
export class Parameter {
  readonly values: Float32Array;
  readonly gradient: Float32Array;
  private readonly squares: Float32Array;

  constructor(
    readonly rows: number,
    readonly columns: number,
    scale: number,
    random: Random,
  ) {
    this.values = Float32Array.from({ length: rows * columns }, () => scale * (2 * random() - 1));
    this.gradient = new Float32Array(rows * columns);
    this.squares = new Float32Array(rows * columns);
  }

  /** Adds this matrix times `input` to `output`. */
  apply(input: Float32Array, output: Float32Array): void {
    const { rows, columns, values } = this;
    for (let row = 0, at = 0; row < rows; row++) {
      let sum = 0;
      for (let column = 0; column < columns; column++) sum += values[at++] * input[column];
      output[row] += sum;
    }
  }

  /** The reverse of `apply`: adds to this gradient and to the input's. */
  back(input: Float32Array, outputGradient: Float32Array, inputGradient: Float32Array): void {
    const { rows, columns, values, gradient } = this;
    for (let row = 0, at = 0; row < rows; row++) {
      const upstream = outputGradient[row];
      for (let column = 0; column < columns; column++, at++) {
        gradient[at] += upstream * input[column];
        inputGradient[column] += upstream * values[at];
      }
    }
  }

  /** One step of RMSProp with weight decay. Clears the gradient. */
  step(rate: number, decay: number): void {
    const { values, gradient, squares } = this;
    for (let at = 0; at < values.length; at++) {
      const square = gradient[at] * gradient[at];
      squares[at] = squares[at] === 0 ? square : 0.98 * squares[at] + 0.02 * square;
      values[at] -= rate * (gradient[at] / (Math.sqrt(squares[at]) + 1e-6) + decay * values[at]);
    }
    gradient.fill(0);
  }
}
