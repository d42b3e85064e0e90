import type { ItemParameters } from "../../irt/curve.ts";
import { clamp } from "../../maths/clamp.ts";
import { logistic, logit } from "../../maths/logistic.ts";
import type { Cohorts } from "./cohorts.ts";
import { type Curves, GUESSING, INTERCEPT, type ItemSums, SLOPE } from "./item-sums.ts";
import type { LearnerRows } from "./learner-rows.ts";

export type Model = "1pl" | "2pl" | "3pl";

export const TYPICAL_GUESSING = 0.17;
const MAX_SLOPE = 20;

/**
 * The vector that the fit searches, and the curves that it stands for. Each item has a block: its slope (or the slope's
 * log), its intercept and, in the 3PL, the logit of its guessing.
 *
 * The curves always take θ as N(0, 1) in the reference cohort. The next block, the link, holds log σ and μ such that ability on the anchors' scale
 * is μ + σθ. It gives an anchor the slope aσ and the intercept a(μ − b). In the 1PL, σ also sets the common slope.
 * The other cohorts' blocks come last.
 */
export class Coordinates {
  readonly width: number;
  /** The link's block. */
  readonly link: number;
  readonly start: Float64Array;
  /** 1 for each coordinate that is estimated. */
  readonly free: Uint8Array;
  /** Whether any anchor was answered. If none was, the learners set the scale. */
  readonly anchored: boolean;
  /** The 1PL's slope when σ is 1. */
  private readonly commonSlope: number;

  constructor(
    rows: LearnerRows,
    readonly cohorts: Cohorts,
    readonly model: Model,
    readonly logSlopes: boolean,
    readonly anchors: ReadonlyMap<number, ItemParameters>,
    private readonly knownGuessing: ArrayLike<number>,
  ) {
    const width = (this.width = model === "3pl" ? 3 : 2);
    this.link = rows.items;
    this.start = new Float64Array((rows.items + cohorts.count) * width);
    this.free = new Uint8Array(this.start.length);
    let met = 0;
    let slopes = 0;
    let abilities = 0;
    for (let item = 0; item < rows.items; item++) {
      const anchor = anchors.get(item);
      const guessing = anchor?.c ?? (width === 3 ? TYPICAL_GUESSING : knownGuessing[item]);
      const share = (rows.credit[item] + 0.5) / (rows.met[item] + 1);
      const intercept = 1.15 * logit(Math.max(share / 4, (share - guessing) / (1 - guessing)));
      if (anchor) {
        met += rows.met[item];
        slopes += rows.met[item] * anchor.a;
        abilities += rows.met[item] * (anchor.a * anchor.b + intercept);
        continue;
      }
      this.start[item * width + SLOPE] = logSlopes ? 0 : 1;
      this.start[item * width + INTERCEPT] = intercept;
      if (width === 3) this.start[item * width + GUESSING] = logit(guessing);
      this.free.fill(1, item * width + (model === "1pl" ? INTERCEPT : SLOPE), (item + 1) * width);
    }
    this.anchored = met > 0;
    this.commonSlope = this.anchored ? slopes / met : 1;
    this.start[this.link * width + INTERCEPT] = this.anchored ? abilities / slopes : 0;
    this.free[this.link * width + SLOPE] = Number(this.anchored || model === "1pl");
    this.free[this.link * width + INTERCEPT] = Number(this.anchored);
    for (let block = this.link + 1; block < this.link + cohorts.count; block++)
      this.free.fill(1, block * width, block * width + 2);
  }

  isAnchor(item: number): boolean {
    return !this.free[item * this.width + INTERCEPT];
  }

  /** The learners' mean and sd on the scale that results are given on. */
  population(point: Float64Array): { mean: number; sd: number } {
    const link = this.link * this.width;
    return { mean: point[link + INTERCEPT], sd: this.anchored ? Math.exp(point[link + SLOPE]) : 1 };
  }

  toCurves(point: Float64Array, curves: Curves): void {
    const { width, link } = this;
    const sigma = Math.exp(point[link * width + SLOPE]);
    for (let item = 0; item < link; item++) {
      const own = point[item * width + SLOPE];
      const slope = this.model === "1pl" ? this.commonSlope * sigma : this.logSlopes ? Math.exp(own) : own;
      curves[3 * item + SLOPE] = clamp(slope, -MAX_SLOPE, MAX_SLOPE);
      curves[3 * item + INTERCEPT] = point[item * width + INTERCEPT];
      curves[3 * item + GUESSING] = width === 3 ? logistic(point[item * width + GUESSING]) : this.knownGuessing[item];
    }
    for (const [item, { a, b, c }] of this.anchors) {
      curves[3 * item + SLOPE] = Math.min(MAX_SLOPE, a * sigma);
      curves[3 * item + INTERCEPT] = a * (point[link * width + INTERCEPT] - b);
      curves[3 * item + GUESSING] = c;
    }
  }

  /** Restates sums over the curves' numbers as sums over each item's own coordinates. */
  transform(curves: Curves, sums: ItemSums): void {
    for (let item = 0; item < this.link; item++) {
      if (this.logSlopes || !this.free[item * this.width + SLOPE]) sums.rescale(item, SLOPE, curves[3 * item + SLOPE]);
      const c = curves[3 * item + GUESSING];
      if (this.width === 3) sums.rescale(item, GUESSING, c * (1 - c));
    }
    for (const [item, { a }] of this.anchors) sums.rescale(item, INTERCEPT, a);
  }

  /** Moves to the link the sums of the coordinates that follow it. */
  gather(sums: ItemSums): void {
    const { width, link, free } = this;
    const { gradient, information } = sums;
    for (let item = 0; item < link; item++) {
      const tied = free[item * width + SLOPE] ? 0 : this.isAnchor(item) ? 2 : 1;
      for (let row = 0; row < tied; row++) {
        gradient[link * width + row] += gradient[item * width + row];
        for (let column = row; column < tied; column++)
          information[sums.cell(link, row, column)] += information[sums.cell(item, row, column)];
      }
    }
    for (let index = 0; index < free.length; index++) if (!free[index]) gradient[index] = 0;
  }

  /** The directions in which the point moves if every θ is shifted, and if every θ is stretched. */
  scaleDirections(point: Float64Array, curves: Curves, shift: Float32Array, stretch: Float32Array): void {
    const { width, link, free } = this;
    for (let item = 0; item <= link; item++) {
      const slope = item < link ? curves[3 * item + SLOPE] : Math.exp(point[link * width + SLOPE]);
      shift[item * width + INTERCEPT] = free[item * width + INTERCEPT] * slope;
      stretch[item * width + SLOPE] = free[item * width + SLOPE] * (this.logSlopes || item === link ? 1 : slope);
    }
    for (let first = (link + 1) * width; first < point.length; first += width) {
      shift[first + INTERCEPT] = -1;
      stretch[first + INTERCEPT] = -point[first + INTERCEPT];
      stretch[first + SLOPE] = -1;
    }
  }
}
