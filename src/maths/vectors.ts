type Vector = Float32Array | Float64Array;
export type Numbers = Vector | Int32Array | Uint8Array | Uint16Array;

export function dot(first: ArrayLike<number>, second: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < first.length; index++) sum += first[index] * second[index];
  return sum;
}

/** target += factor · vector */
export function addScaled(target: Vector, factor: number, vector: Vector): void {
  for (let index = 0; index < target.length; index++) target[index] += factor * vector[index];
}

/** A longer copy, with zeros at its end. */
export function lengthened<Values extends Numbers>(numbers: Values, length: number): Values {
  const longer = new (numbers.constructor as new (length: number) => Values)(length);
  longer.set(numbers);
  return longer;
}

export function concatenate(parts: ArrayLike<number>[]): Float64Array<ArrayBuffer> {
  const whole = new Float64Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/**
 * Inverts, in place, the symmetric `size` by `size` matrix at `offset`, by Gauss-Jordan sweeps. Returns false, with the
 * matrix spoilt, if it is not positive definite. It allocates nothing, as it runs for every item in every iteration.
 */
export function invert(matrix: Float64Array, offset: number, size: number): boolean {
  for (let k = 0; k < size; k++) {
    const pivotRow = offset + k * size;
    const pivot = matrix[pivotRow + k];
    if (!(pivot > 0)) return false;
    matrix[pivotRow + k] = 1;
    for (let column = 0; column < size; column++) matrix[pivotRow + column] /= pivot;
    for (let row = offset; row < offset + size * size; row += size) {
      if (row === pivotRow) continue;
      const factor = matrix[row + k];
      matrix[row + k] = 0;
      for (let column = 0; column < size; column++) matrix[row + column] -= factor * matrix[pivotRow + column];
    }
  }
  return true;
}
