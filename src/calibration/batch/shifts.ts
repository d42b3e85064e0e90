import { probability } from "../../irt/curve.ts";
import type { Belief } from "../../maths/belief.ts";
import { clamp } from "../../maths/clamp.ts";
import { normalCdf } from "../../maths/normal.ts";
import { quantile } from "../../maths/quantile.ts";
import type { Fit } from "./fit.ts";
import { NORMAL_NODES } from "./normal-nodes.ts";

/** How much harder an item is, in logits, than it should be, with the standard error as the sd. */
export interface Shift extends Belief {
  item: number;
  /** Whether it is both beyond chance and large enough to matter. */
  flagged: boolean;
}

export interface CohortShift extends Shift {
  cohort: number;
}

interface Answer {
  score: number;
  ability: Belief;
  cohort: number;
}

/** The share of sound items that chance alone may flag. */
const FALSE_ALARMS = 0.01;
/** A smaller shift, in the reference learners' sds, is not flagged however sure it is. */
const LEAST_SHIFT = 0.35;
const FEWEST_LEARNERS = 10;
/** Weak priors on the changes to an item's log odds and, as a share of it, to its slope. */
const OFFSET_SD = 3;
const SLOPE_SD = 0.4;
/** A flat item has no difficulty to shift, so its slope counts as this. */
const FLATTEST = 0.3;
const NEWTON_STEPS = 4;
const PURIFYING_ROUNDS = 5;

/**
 * Uniform differential item functioning: for each item and cohort, how much harder the item is for that cohort than for
 * the other learners of the same ability. With two cohorts, only the second is given, as the first mirrors it.
 */
export function cohortShifts(fit: Fit): CohortShift[] {
  const byCohort = fit.cohorts.map((): CohortShift[] => []);
  if (byCohort.length < 2) return [];
  const first = byCohort.length === 2 ? 1 : 0;
  for (const [item, answers] of answersByItem(fit, () => true)) {
    const { offsets, slope, slopeVariance } = refit(fit, item, answers, (answer) => answer.cohort, SLOPE_SD);
    const all = { learners: 0, information: 0, offset: 0, lean: 0 };
    for (const { learners, information, offset, lean } of offsets.values()) {
      all.learners += learners;
      all.information += information;
      all.offset += information * offset;
      all.lean += information * lean;
    }
    for (const [cohort, { learners, information, offset, lean }] of offsets) {
      if (cohort < first || Math.min(learners, all.learners - learners) < FEWEST_LEARNERS) continue;
      const others = all.information - information;
      const gap = (all.offset - information * offset) / others - offset;
      const leanGap = (all.lean - information * lean) / others - lean;
      const variance = 1 / information + 1 / others + leanGap ** 2 * slopeVariance;
      byCohort[cohort].push({ item, cohort, mean: gap / slope, sd: Math.sqrt(variance) / slope, flagged: false });
    }
  }
  const comparisons = byCohort.length - first;
  return byCohort.flatMap((shifts) => purified(shifts, FALSE_ALARMS / comparisons, fit.population.sd));
}

/** Each anchor's displacement: how much harder these learners find it than its parameters say, given the other anchors. */
export function anchorShifts(fit: Fit, anchors: ReadonlySet<number>): Shift[] {
  const shifts: Shift[] = [];
  for (const [item, answers] of answersByItem(fit, (one) => anchors.has(one))) {
    if (answers.length < FEWEST_LEARNERS) continue;
    const { offsets, slope } = refit(fit, item, answers, () => 0, 1e-6);
    const { offset, information } = offsets.get(0)!;
    shifts.push({ item, mean: -offset / slope, sd: information ** -0.5 / slope, flagged: false });
  }
  return purified(shifts, FALSE_ALARMS, fit.population.sd);
}

/**
 * Shifted items drag the learners' mean with them, which makes every other item seem shifted the other way. So shifts
 * are measured from those of the unflagged items (purification), starting from the median.
 */
function purified<One extends Shift>(shifts: One[], level: number, unit: number): One[] {
  if (shifts.length === 0) return [];
  let centre = quantile(
    shifts.map(({ mean }) => mean),
    0.5,
  );
  let judged = shifts;
  for (let round = 0; round < PURIFYING_ROUNDS; round++) {
    judged = shifts.map((shift) => {
      const size = Math.abs(shift.mean - centre);
      const flagged = size >= LEAST_SHIFT * unit && 2 * normalCdf(-size / shift.sd) < level;
      return { ...shift, mean: shift.mean - centre, flagged };
    });
    let [total, precision] = [0, 0];
    for (const { mean, sd, flagged } of judged)
      if (!flagged) [total, precision] = [total + mean / sd ** 2, precision + sd ** -2];
    if (precision > 0) centre += total / precision;
  }
  return judged;
}

/** The wanted items in turn, each with its answers. */
function* answersByItem(fit: Fit, wanted: (item: number) => boolean): Generator<[number, Answer[]]> {
  const { rows, cohortOf } = fit;
  const ends = new Int32Array(rows.items + 1);
  for (let item = 1; item <= rows.items; item++) ends[item] = ends[item - 1] + rows.met[item - 1];
  const [owners, scores] = [new Int32Array(rows.item.length), new Float32Array(rows.item.length)];
  for (let learner = 0; learner < rows.learners; learner++)
    for (let cell = rows.start[learner]; cell < rows.start[learner + 1]; cell++) {
      const place = ends[rows.item[cell]]++;
      [owners[place], scores[place]] = [learner, rows.score[cell]];
    }
  for (let item = 0; item < rows.items; item++) {
    if (!wanted(item) || rows.met[item] < FEWEST_LEARNERS) continue;
    const from = ends[item] - rows.met[item];
    yield [
      item,
      Array.from(owners.subarray(from, ends[item]), (learner, index) => ({
        score: scores[from + index],
        ability: fit.ability(learner),
        cohort: cohortOf[learner],
      })),
    ];
  }
}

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
function refit(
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
