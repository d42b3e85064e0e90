import type { Fit, ItemParameters } from "./fit.ts";
import { type FitFlag, flagAnchor } from "./flags.ts";
import { analyseItems } from "./item-analysis.ts";
import { anchorShifts } from "./shifts.ts";

export type Anchors = ReadonlyMap<number, ItemParameters>;

/** Of the anchors that seem not to fit, this share, the worst, is set free at each round. */
const FREED_SHARE = 1 / 4;

/**
 * The anchors that do not fit. A bad one distorts the scale, which puts sound ones in a bad light. So the worst are set
 * free, and the rest are judged again on a fit without them.
 */
export function misfitAnchors(first: Fit, anchors: Anchors, refit: (fixed: Anchors) => Fit): Map<number, FitFlag> {
  const misfits = new Map<number, FitFlag>();
  const held = new Map(anchors);
  for (let fit = first; ; fit = refit(held)) {
    const suspects = suspectsIn(fit, held);
    for (const { item, flag } of suspects.slice(0, Math.ceil(FREED_SHARE * suspects.length))) {
      misfits.set(item, flag);
      held.delete(item);
    }
    if (suspects.length === 0 || held.size === 0) return misfits;
  }
}

/** The worst first, by how many standard errors their displacement or infit is out. */
function suspectsIn(fit: Fit, anchors: Anchors): { item: number; flag: FitFlag }[] {
  const parameters = Array.from(fit.rows.met, (_, item): ItemParameters => {
    const { discrimination, difficulty, guessing } = fit.item(item);
    return { a: discrimination.mean, b: difficulty.mean, c: guessing.mean };
  });
  const analyses = analyseItems(fit, parameters);
  return anchorShifts(fit, new Set(anchors.keys()))
    .flatMap((shift) => {
      const { infit, infitSd } = analyses[shift.item];
      const errors = Math.max(Math.abs(shift.mean) / shift.sd, (infit - 1) / infitSd);
      return flagAnchor(shift, analyses[shift.item]).map((flag) => ({ item: shift.item, flag, errors }));
    })
    .sort((one, other) => other.errors - one.errors);
}
