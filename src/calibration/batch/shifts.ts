import { normalCdf, type Belief } from "../../maths/gaussian.ts";
import { quantile } from "../../maths/statistics.ts";
import type { Fit } from "./fit.ts";
import { deltas, isLarge, strataOf } from "./mantel-haenszel.ts";
import { type Answer, refitItem } from "./refit-item.ts";

/** How much harder an item is, in logits, than it should be, with the standard error as the sd. */
export interface Shift extends Belief {
  item: number;
  /** Whether it is both beyond chance and large enough to matter. */
  flagged: boolean;
}

export interface CohortShift extends Shift {
  cohort: number;
  /** The Mantel-Haenszel delta, where there is one. Above zero favours the cohort. */
  delta?: Belief;
}

/** The share of sound items that chance alone may flag. */
const FALSE_ALARMS = 0.01;
/** A smaller shift, in the reference learners' sds, is not flagged however sure it is. */
const LEAST_SHIFT = 0.35;
const FEWEST_LEARNERS = 10;
/** The prior sd of the change to an item's slope, as a share of it. A slope held fixed would hide part of a shift. */
const SLOPE_SD = 0.4;
const PURIFYING_ROUNDS = 5;

/**
 * Uniform differential item functioning: for each item and cohort, how much harder the item is for that cohort than for
 * the other learners of the same ability. With two cohorts, only the second is given, as the first mirrors it.
 * An item is flagged by that shift, or by the Mantel-Haenszel rule that testing programmes use, which needs no model.
 */
export function cohortShifts(fit: Fit): CohortShift[] {
  const byCohort = fit.cohorts.map((): CohortShift[] => []);
  if (byCohort.length < 2) return [];
  const { cohortOf } = fit;
  const strata = strataOf(fit.rows);
  const first = byCohort.length === 2 ? 1 : 0;
  for (const [item, answers] of answersByItem(fit, () => true)) {
    const { offsets, slope, slopeVariance } = refitItem(
      fit,
      item,
      answers,
      ({ learner }) => cohortOf[learner],
      SLOPE_SD,
    );
    const binary = answers.every(({ score }) => score === 0 || score === 1) ? answers : [];
    const matched = deltas(
      binary.map(({ learner, score }) => ({ score, cohort: cohortOf[learner], stratum: strata[learner] })),
    );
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
      byCohort[cohort].push({
        item,
        cohort,
        mean: gap / slope,
        sd: Math.sqrt(variance) / slope,
        delta: matched.get(cohort),
        flagged: false,
      });
    }
  }
  const level = FALSE_ALARMS / (byCohort.length - first);
  const large = (delta?: Belief): boolean => delta !== undefined && isLarge(delta) && beyondChance(delta, level);
  return byCohort
    .flatMap((shifts) => purified(shifts, level, fit.population.sd))
    .map((shift) => ({ ...shift, flagged: shift.flagged || large(shift.delta) }));
}

/** Each anchor's displacement: how much harder these learners find it than its parameters say, given the other anchors. */
export function anchorShifts(fit: Fit, anchors: ReadonlySet<number>): Shift[] {
  const shifts: Shift[] = [];
  for (const [item, answers] of answersByItem(fit, (one) => anchors.has(one))) {
    if (answers.length < FEWEST_LEARNERS) continue;
    const { offsets, slope } = refitItem(fit, item, answers, () => 0, 1e-6);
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
      const moved = { ...shift, mean: shift.mean - centre };
      return { ...moved, flagged: Math.abs(moved.mean) >= LEAST_SHIFT * unit && beyondChance(moved, level) };
    });
    let [total, precision] = [0, 0];
    for (const { mean, sd, flagged } of judged)
      if (!flagged) [total, precision] = [total + mean / sd ** 2, precision + sd ** -2];
    if (precision > 0) centre += total / precision;
  }
  return judged;
}

function beyondChance({ mean, sd }: Belief, level: number): boolean {
  return 2 * normalCdf(-Math.abs(mean) / sd) < level;
}

/** The wanted items in turn, each with its answers. */
function* answersByItem(fit: Fit, wanted: (item: number) => boolean): Generator<[number, Answer[]]> {
  const { rows } = fit;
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
        learner,
      })),
    ];
  }
}
