import { addScaled, dot, invert } from "./vectors.ts";

const RIDGE = 1e-3;

/**
 * Anderson acceleration of a fixed-point iteration x ← F(x). From the latest few changes Δr in the residual r = F(x) − x,
 * it finds the γ that minimises |r − Σ γ·Δr|, and goes on from F(x) − Σ γ·ΔF.
 */
export class Anderson {
  private last: { residual: Float32Array; image: Float32Array } | undefined;
  private changes: { residual: Float32Array; image: Float32Array }[] = [];

  constructor(private readonly depth: number) {}

  /** Call it when F has changed. */
  forget(): void {
    this.last = undefined;
    this.changes = [];
  }

  /** `residual` is F(x) − x, each coordinate scaled by how much it matters. It keeps both arrays. */
  next(image: Float32Array, residual: Float32Array): Float32Array {
    const { last, changes } = this;
    this.last = { residual, image };
    if (!last) return image;
    addScaled(last.residual, -1, residual);
    addScaled(last.image, -1, image);
    if (changes.push(last) > this.depth) changes.shift();

    const size = changes.length;
    const gram = new Float64Array(size * size);
    for (let row = 0; row < size; row++)
      for (let column = 0; column <= row; column++)
        gram[row * size + column] = gram[column * size + row] =
          dot(changes[row].residual, changes[column].residual) * (row === column ? 1 + RIDGE : 1);
    if (!invert(gram, 0, size)) return image;
    const targets = changes.map((change) => dot(change.residual, residual));
    const next = image.slice();
    changes.forEach((change, row) =>
      addScaled(next, -dot(gram.subarray(row * size, (row + 1) * size), targets), change.image),
    );
    return next;
  }
}
