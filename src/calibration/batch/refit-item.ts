import { probability } from "../../irt/curve.ts";
import type { Belief } from "../../maths/gaussian.ts";
import { clamp } from "../../maths/clamp.ts";
import type { Fit } from "./fit.ts";
import { NORMAL_NODES } from "./normal-nodes.ts";

export interface Answer {
  learner: number;
  score: number;
  ability: Belief;
}

/** The sd of a weak prior on each offset. */
const OFFSET_SD = 3;
/** A flat item has no difficulty to shift, so its slope counts as this. */
const FLATTEST = 0.3;
const NEWTON_STEPS = 4;

/** A group's change to an item's log odds. `lean` is the mean gap θ − b at which its answers inform. */
interface Offset {
  offset: number;
  information: number;
  lean: number;
  learners: number;
}

/**
 * Refits one item by Fisher scoring, with log odds slope·(θ − b) + offset, one offset for each group of its answers, and
 * all else as fitted. A learner's posterior, times the item's new likelihood over its old, is their posterior under the
 * new curve. The information is what would hold if θ were known, less the variance of the gradient (Louis).
 */
export function refitItem(
  fit: Fit,
  item: number,
  answers: Answer[],
  groupOf: (answer: Answer) => number,
  slopeSd: number,
): { offsets: Map<number, Offset>; slope: number; slopeVariance: number } {
  const { discrimination, difficulty, guessing, weight } = fit.item(item);
  const [a, b, c] = [discrimination.mean, difficulty.mean, guessing.mean];
  const slopePrecision = (slopeSd * Math.max(Math.abs(a), 0.1)) ** -2;
  const offsets = new Map<number, Offset & { gradient: number }>();
  for (const answer of answers)
    if (!offsets.has(groupOf(answer)))
      offsets.set(groupOf(answer), { offset: 0, information: 0, lean: 0, learners: 0, gradient: 0 });
  const chance = (logOdds: number): number => probability(1, c, clamp(logOdds, -30, 30));
  let [slope, slopeVariance] = [a, 0];
  for (let step = 0; step < NEWTON_STEPS; step++) {
    for (const group of offsets.values())
      Object.assign(group, {
        gradient: -group.offset / OFFSET_SD ** 2,
        information: OFFSET_SD ** -2,
        lean: 0,
        learners: 0,
      });
    let [slopeGradient, slopeInformation] = [(a - slope) * slopePrecision, slopePrecision];
    for (const answer of answers) {
      const { score, ability } = answer;
      const group = offsets.get(groupOf(answer))!;
      let [mass, gradient, squares, known, gaps, bySlope] = [0, 0, 0, 0, 0, 0];
      for (const { z, share } of NORMAL_NODES) {
        const gap = ability.mean + z * ability.sd - b;
        const [before, p] = [chance(a * gap), chance(slope * gap + group.offset)];
        const density = share * ((p / before) ** score * ((1 - p) / (1 - before)) ** (1 - score)) ** weight;
        const earned = (p - c) / (1 - c) / p;
        const residual = weight * earned * (score - p);
        mass += density;
        gradient += density * residual;
        squares += density * residual ** 2;
        known += density * weight * earned ** 2 * p * (1 - p);
        gaps += density * gap;
        bySlope += density * residual * gap;
      }
      const information = Math.max(0.1 * known, known - squares + gradient ** 2 / mass) / mass;
      group.learners++;
      group.gradient += gradient / mass;
      group.information += information;
      group.lean += (information * gaps) / mass;
      slopeGradient += bySlope / mass;
      slopeInformation += information * (gaps / mass) ** 2;
    }
    // The offsets are eliminated first (a Schur complement), which leaves one equation for the slope.
    for (const group of offsets.values()) {
      group.lean /= group.information;
      slopeGradient -= group.lean * group.gradient;
      slopeInformation -= group.lean ** 2 * group.information;
    }
    slopeVariance = 1 / slopeInformation;
    const move = clamp(slopeGradient * slopeVariance, -0.5, 0.5);
    slope += move;
    for (const group of offsets.values())
      group.offset += clamp(group.gradient / group.information - group.lean * move, -2, 2);
  }
  return { offsets, slope: Math.max(slope, FLATTEST / fit.population.sd), slopeVariance };
}
