import { clamp } from "../../maths/clamp.ts";

/** A stretch of difficulty that has too few items, and the share of the learners who need it. */
export interface Gap {
  from: number;
  to: number;
  learners: number;
}

/** The bins in which learners and items are drawn, in logits. */
export const SCALE = { from: -8, step: 0.25 };
const BINS = 64;
/** An item suits a learner if it is within this many logits of the difficulty that they should be served. */
const REACH = 0.5;

/** Counts by bin. The end bins take all that lies beyond them. */
export function histogram(logits: Iterable<number>): number[] {
  const bins = Array.from({ length: BINS }, () => 0);
  for (const value of logits) bins[clamp(Math.floor((value - SCALE.from) / SCALE.step), 0, BINS - 1)]++;
  return bins;
}

/** How far below a learner's ability an item must lie for `success`: solves success = c + (1 − c)·σ(a·lead). */
export function leadFor(success: number, discrimination: number, guessing: number): number {
  const known = clamp((success - guessing) / (1 - guessing), 0.05, 0.98);
  return Math.log(known / (1 - known)) / discrimination;
}

/**
 * Where learners find fewer than `enough` items that suit them. `wanted` has the difficulty that each should be served,
 * in rising order. Learners are counted exactly; only a gap's ends are rounded outward, to whole bins.
 */
export function findGaps(wanted: Float64Array, difficulties: number[], enough: number): Gap[] {
  const sorted = new Float64Array(difficulties).sort();
  const binStart = (logits: number): number => Math.floor(logits / SCALE.step) * SCALE.step;
  const gaps: Gap[] = [];
  let [item, coveredTo] = [0, -Infinity];
  for (const difficulty of wanted) {
    if (difficulty <= coveredTo) continue;
    while (sorted[item] < difficulty - REACH) item++;
    if (sorted[item + enough - 1] <= difficulty + REACH) {
      coveredTo = sorted[item] + REACH;
      continue;
    }
    const from = binStart(difficulty);
    if (from > (gaps.at(-1)?.to ?? -Infinity)) gaps.push({ from, to: from, learners: 0 });
    gaps.at(-1)!.to = from + SCALE.step;
    gaps.at(-1)!.learners++;
  }
  return gaps.map((gap) => ({ ...gap, learners: gap.learners / wanted.length }));
}
