type Vector = Float32Array | Float64Array;

export function dot(first: ArrayLike<number>, second: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < first.length; index++) sum += first[index] * second[index];
  return sum;
}

/** target += factor · vector */
export function addScaled(target: Vector, factor: number, vector: Vector): void {
  for (let index = 0; index < target.length; index++) target[index] += factor * vector[index];
}
