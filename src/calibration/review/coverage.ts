import { clamp } from "../../maths/clamp.ts";
import { sum } from "../../maths/moments.ts";

/** A stretch of difficulty that has too few items, and the share of the learners who need it. */
export interface Gap {
  from: number;
  to: number;
  learners: number;
}

/** The bins in which learners and items are counted, in logits. */
export const SCALE = { from: -8, step: 0.25 };
const BINS = 64;
/** An item suits a learner if it is within this many bins of the difficulty that they should be served. */
const REACH = 2;
/** Fewer learners than this share are strays, not a gap. */
const LEAST_SHARE = 0.01;

export const emptyBins = (): number[] => Array.from({ length: BINS }, () => 0);

export function binOf(logits: number): number {
  return clamp(Math.floor((logits - SCALE.from) / SCALE.step), 0, BINS - 1);
}

/** How far below a learner's ability an item must lie for `success`: solves success = c + (1 − c)·σ(a·lead). */
export function leadFor(success: number, discrimination: number, guessing: number): number {
  const known = clamp((success - guessing) / (1 - guessing), 0.05, 0.98);
  return Math.log(known / (1 - known)) / discrimination;
}

/** Measured from the middle of a bin, the reach takes in half of each bin at its ends. */
function suiting(items: number[], bin: number): number {
  let count = 0;
  for (let step = -REACH; step <= REACH; step++)
    count += (items[bin + step] ?? 0) * (Math.abs(step) === REACH ? 0.5 : 1);
  return count;
}

/** The stretches of difficulty at which learners should be served, and find fewer than `enough` items that suit them. */
export function findGaps(learners: number[], items: number[], lead: number, enough: number): Gap[] {
  const total = sum(learners);
  const shift = Math.round(lead / SCALE.step);
  const gaps: Gap[] = [];
  let open: Gap | undefined;
  for (const [bin, count] of learners.entries()) {
    const wanted = bin - shift;
    if (suiting(items, wanted) >= enough) open = undefined;
    else if (count > 0) {
      const from = SCALE.from + wanted * SCALE.step;
      if (!open) gaps.push((open = { from, to: from, learners: 0 }));
      open.to = from + SCALE.step;
      open.learners += count / total;
    }
  }
  // One bin that falls just short, between two that do not, comes and goes with every response.
  const isBorderline = ({ from, to }: Gap): boolean =>
    to - from <= SCALE.step && suiting(items, binOf(from)) > enough / 2;
  return gaps.filter((gap) => gap.learners >= LEAST_SHARE && !isBorderline(gap));
}
