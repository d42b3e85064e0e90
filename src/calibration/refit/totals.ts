import { addScaled } from "../../maths/vectors.ts";
import {
  CURVE_SUMS_WIDTH,
  type CurveSums,
  curveSumsView,
  emptyScorings,
  type LearnerCounts,
  noLearners,
  SCORED,
  type SweepSums,
} from "./plan.ts";
import { RowOrder } from "./row-order.ts";

/** The sums of one sweep over all shards. */
export class Totals {
  readonly groups = new Map<string, Float64Array>();
  readonly ages = new Map<number, Float32Array>();
  scorings = emptyScorings();
  counts = noLearners();
  /** From the first sweep, and never cleared. */
  readonly order = new RowOrder();
  private readonly curveSums: Float32Array;
  private readonly view = curveSumsView();

  constructor(curves: number) {
    this.curveSums = new Float32Array(curves * CURVE_SUMS_WIDTH);
  }

  /** The view is reused. */
  of(curve: number): CurveSums {
    return this.view.seek(this.curveSums, curve * CURVE_SUMS_WIDTH);
  }

  copyOf(curve: number): CurveSums {
    return curveSumsView().seek(this.curveSums.slice(curve * CURVE_SUMS_WIDTH, (curve + 1) * CURVE_SUMS_WIDTH));
  }

  clear(): void {
    this.curveSums.fill(0);
    this.groups.clear();
    this.ages.clear();
    this.scorings = emptyScorings();
    this.counts = noLearners();
  }

  add(sums: SweepSums): void {
    for (let place = 0; place < sums.curves.length; place++) {
      const [from, to] = [place * CURVE_SUMS_WIDTH, sums.curves[place] * CURVE_SUMS_WIDTH];
      for (let field = 0; field < CURVE_SUMS_WIDTH; field++) this.curveSums[to + field] += sums.curveSums[from + field];
    }
    addScaled(this.order.sums, 1, sums.order);
    addByKey(this.groups, sums.groups);
    addByKey(this.ages, sums.ages);
    for (const kind of Object.keys(SCORED) as (keyof typeof SCORED)[]) {
      addScaled(this.scorings[kind].gradient, 1, sums.scorings[kind].gradient);
      addScaled(this.scorings[kind].information, 1, sums.scorings[kind].information);
    }
    for (const name of Object.keys(sums.counts) as (keyof LearnerCounts)[]) this.counts[name] += sums.counts[name];
  }
}

function addByKey<Key, Sums extends Float32Array | Float64Array>(totals: Map<Key, Sums>, added: Map<Key, Sums>): void {
  for (const [key, sums] of added) {
    if (totals.has(key)) addScaled(totals.get(key)!, 1, sums);
    else totals.set(key, sums);
  }
}
