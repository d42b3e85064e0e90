import type { Random } from "../../../maths/random.ts";
import type { Binned, Tree } from "./tree.ts";

export interface GrowOptions {
  depth: number;
  /** The least sum of hessians in a leaf. */
  leafWeight: number;
  /** The ridge penalty λ on a leaf's value. */
  penalty: number;
  /** Leaves are multiplied by this. */
  rate: number;
  /** A forest tries only some features at each node. */
  sample?: { features: number; random: Random };
}

/**
 * A row's gradient and hessian are rounded to whole numbers and share one double, as gradient × SHIFT + hessian. One
 * addition then updates both, and a histogram less its sibling's is exact.
 */
const SHIFT = 2 ** 25;
const GRADIENT_RANGE = 2 ** 26;

/** Grows histogram trees, for boosting and for forests. A split maximises Σ G²/(H + λ), and a leaf is G/(H + λ). */
export class Grower {
  /** Each row's value in the last tree grown, for rows with any hessian. */
  readonly fitted: Float64Array;
  private readonly order: Int32Array;
  private readonly spare: Int32Array;
  private readonly packed: Float64Array;
  private readonly gathered: Float64Array;
  private readonly features: Int32Array;
  private readonly tried: number;
  private readonly histograms: Float64Array[] = [];
  private gradientScale = 1;
  private hessianScale = 1;

  constructor(
    private readonly data: Binned,
    private readonly options: GrowOptions,
  ) {
    [this.fitted, this.packed, this.gathered] = [0, 0, 0].map(() => new Float64Array(data.rows));
    [this.order, this.spare] = [0, 0].map(() => new Int32Array(data.rows));
    this.features = Int32Array.from(data.edges.keys()).filter((feature) => data.edges[feature].length > 0);
    this.tried = Math.min(options.sample?.features ?? Infinity, this.features.length);
  }

  /** `gradients` are the loss's first derivatives, negated, and `hessians` its second. Rows with none are left out. */
  grow(gradients: Float64Array, hessians: Float64Array): Tree {
    let [gradient, hessian, count, total] = [1e-300, 0, 0, 0];
    for (let row = 0; row < gradients.length; row++) {
      gradient += Math.abs(gradients[row]);
      hessian += hessians[row];
    }
    this.gradientScale = GRADIENT_RANGE / Math.max(gradient, 1e-200);
    this.hessianScale = SHIFT / 2 / hessian;
    for (let row = 0; row < gradients.length; row++) {
      if (hessians[row] === 0) continue;
      this.order[count++] = row;
      total += this.packed[row] =
        Math.round(gradients[row] * this.gradientScale) * SHIFT + Math.ceil(hessians[row] * this.hessianScale);
    }
    const tree: Tree = { feature: [], value: [], right: [] };
    this.branch(tree, 0, count, total, 0, undefined);
    return tree;
  }

  /** The histogram of the rows from `from` to `to`, in the buffer numbered `slot`. */
  private histogram(from: number, to: number, slot: number): Float64Array {
    const { order, gathered, features, tried } = this;
    const { codes, rows, bins } = this.data;
    const sums = (this.histograms[slot] ??= new Float64Array((tried + 3) * bins)).fill(0);
    for (let at = from; at < to; at++) gathered[at] = this.packed[order[at]];
    // Four features at a time share the loads of a row's number and value.
    for (let f = 0; f < tried; f += 4) {
      const a = features[f] * rows;
      const b = features[Math.min(f + 1, tried - 1)] * rows;
      const c = features[Math.min(f + 2, tried - 1)] * rows;
      const d = features[Math.min(f + 3, tried - 1)] * rows;
      const intoA = f * bins;
      const intoB = intoA + bins;
      const intoC = intoB + bins;
      const intoD = intoC + bins;
      for (let at = from; at < to; at++) {
        const row = order[at];
        const value = gathered[at];
        sums[(intoA + codes[(a + row) | 0]) | 0] += value;
        sums[(intoB + codes[(b + row) | 0]) | 0] += value;
        sums[(intoC + codes[(c + row) | 0]) | 0] += value;
        sums[(intoD + codes[(d + row) | 0]) | 0] += value;
      }
    }
    return sums;
  }

  private bestSplit(sums: Float64Array, total: number): { feature: number; bin: number; left: number } | undefined {
    const { bins, edges } = this.data;
    const penalty = this.options.penalty * this.hessianScale;
    const least = Math.max(1, this.options.leafWeight * this.hessianScale) + penalty;
    const gradient = Math.floor(total / SHIFT);
    const both = total - gradient * SHIFT + 2 * penalty;
    let best = ((gradient * gradient) / (both - penalty)) * (1 + 1e-9) + 1e-6;
    let [bestFeature, bestBin, bestLeft] = [-1, 0, 0];
    for (let f = 0; f < this.tried; f++) {
      const start = f * bins;
      const end = start + edges[this.features[f]].length;
      for (let at = start, left = 0; at < end; at++) {
        left += sums[at];
        const leftGradient = Math.floor(left * (1 / SHIFT));
        const leftWeight = left - leftGradient * SHIFT + penalty;
        const rightGradient = gradient - leftGradient;
        const rightWeight = both - leftWeight;
        // The gain with its denominators multiplied out, as most candidates lose and division is slow.
        const gain = leftGradient * leftGradient * rightWeight + rightGradient * rightGradient * leftWeight;
        if (gain > best * leftWeight * rightWeight && leftWeight >= least && rightWeight >= least) {
          best = (gain / (leftWeight * rightWeight)) * (1 + 1e-12);
          bestFeature = this.features[f];
          bestBin = at - start;
          bestLeft = left;
        }
      }
    }
    return bestFeature < 0 ? undefined : { feature: bestFeature, bin: bestBin, left: bestLeft };
  }

  private drawFeatures(random: Random): void {
    const { features } = this;
    for (let at = 0; at < this.tried; at++) {
      const other = at + Math.floor(random() * (features.length - at));
      const drawn = features[other];
      features[other] = features[at];
      features[at] = drawn;
    }
  }

  /** Puts the rows that go left first, in their old order. Gives where the others begin. */
  private partition(from: number, to: number, feature: number, bin: number): number {
    const { order, spare } = this;
    const { codes, rows } = this.data;
    let [middle, moved] = [from, 0];
    for (let at = from; at < to; at++) {
      const row = order[at];
      if (codes[feature * rows + row] <= bin) order[middle++] = row;
      else spare[moved++] = row;
    }
    order.set(spare.subarray(0, moved), middle);
    return middle;
  }

  private branch(tree: Tree, from: number, to: number, total: number, depth: number, known?: Float64Array): void {
    const { sample, penalty, leafWeight, rate } = this.options;
    const gradient = Math.floor(total / SHIFT);
    const weight = (total - gradient * SHIFT) / this.hessianScale;
    const divisible = depth < this.options.depth && weight >= 2 * leafWeight;
    if (divisible && sample) this.drawFeatures(sample.random);
    const sums = divisible ? (known ?? this.histogram(from, to, 0)) : undefined;
    const split = sums && this.bestSplit(sums, total);
    const node = tree.right.push(0) - 1;
    if (!split) {
      const value = (rate * gradient) / this.gradientScale / (weight + penalty);
      tree.feature.push(-1);
      tree.value.push(value);
      for (let at = from; at < to; at++) this.fitted[this.order[at]] = value;
      return;
    }
    tree.feature.push(split.feature);
    tree.value.push(this.data.edges[split.feature][split.bin]);
    const middle = this.partition(from, to, split.feature, split.bin);
    let children: Float64Array[] = [];
    if (!sample && depth + 1 < this.options.depth) {
      // Only the smaller child is counted. The larger is what remains of its parent.
      const leftSmaller = middle - from < to - middle;
      const smaller = leftSmaller ? this.histogram(from, middle, depth + 1) : this.histogram(middle, to, depth + 1);
      for (let at = 0; at < sums.length; at++) sums[at] -= smaller[at];
      children = leftSmaller ? [smaller, sums] : [sums, smaller];
    }
    this.branch(tree, from, middle, split.left, depth + 1, children[0]);
    tree.right[node] = tree.feature.length;
    this.branch(tree, middle, to, total - split.left, depth + 1, children[1]);
  }
}
