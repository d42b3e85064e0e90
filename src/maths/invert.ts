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
