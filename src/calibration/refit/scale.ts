/** Where the bank's scale lies on the working one: by anchors, by the items that hold it, or by the learners. */
import { clamp } from "../../maths/clamp.ts";
import { quantile, weightedMean } from "../../maths/statistics.ts";
import type { Hyperparameters } from "../hyperparameters.ts";
import type { ItemSpec } from "../bank/item-spec.ts";
import type { Posterior } from "../bank/posterior.ts";
import type { CurveEvidence } from "../item-state.ts";
import { evidentSpread, MAX_SPREAD, MIN_SPREAD, type Population } from "./population.ts";
import {
  CORRECTED_SHIFT,
  ENOUGH_BORROWED,
  HOLDING,
  MISFIT,
  MOST_REFERENCES,
  ORIGIN_PRECISION,
  REFERENCE_SD,
  STRAY_ERRORS,
  STRAY_LOGITS,
  UNIT_PRECISION,
} from "../parameters.ts";

export type Scale = Pick<Hyperparameters, "origin" | "unit" | "originVariance" | "unitVariance">;

/** An answered item with given parameters. */
export interface Anchor {
  spec: ItemSpec;
  evidence: CurveEvidence;
}

/** A well-measured item as the latest refit left it, on the bank's scale. A held scale keeps these in place. */
export type Reference = [item: number, difficulty: number, discrimination: number, precision: number];

/** Zero is the learners' mean start, and the unit their spread. */
export function floatingScale(population: Population): Scale {
  const unit = evidentSpread(population);
  const unitVariance = unit === 1 ? 0 : 1 / (2 * population.spreadLearners);
  return { origin: population.mean, unit, originVariance: 1 / population.learners, unitVariance };
}

/** The anchors that have a say: all that are fixed, and borrowed estimates only in number. */
export function settingAnchors<Item extends { spec: ItemSpec }>(given: Item[], answered: number): Item[] {
  const fixed = given.filter(({ spec }) => !spec.prior);
  const enough = given.length >= ENOUGH_BORROWED || (given.length >= 3 && 3 * given.length >= answered);
  return enough ? given : fixed;
}

/**
 * An anchor's working (a, d) should be a·k and a·(b + o), where k = 1/unit and o = origin/unit, so the anchors' evidence
 * adds up to one Gaussian in (k, o). Those that disagree with the rest are left out.
 */
export function anchoredScale(anchors: Anchor[], population: Population, { origin, unit }: Scale): Scale {
  const spread = evidentSpread(population);
  const gaps = anchors.map(({ spec: { parameters, prior }, evidence }) => {
    const { a = 1, b } = parameters!;
    const intercept = (evidence.shiftD - (evidence.precisionAD * a) / unit) / evidence.precisionDD;
    const variance = 1 / (a * a * evidence.precisionDD) + MISFIT ** 2 + (prior?.sd ?? 0) ** 2;
    return { gap: intercept / a - b - origin / unit, variance };
  });
  let [kk, ko, oo] = [UNIT_PRECISION * spread * spread, 0, ORIGIN_PRECISION];
  let [shiftK, shiftO] = [UNIT_PRECISION * spread, (ORIGIN_PRECISION * population.mean) / spread];
  for (const at of agreeing(gaps)) {
    const { a = 1, b } = anchors[at].spec.parameters!;
    const { precisionAA, precisionAD, precisionDD, shiftA, shiftD } = anchors[at].evidence;
    const trust = 1 / (a * precisionDD * gaps[at].variance);
    kk += trust * a * precisionAA;
    ko += trust * a * precisionAD;
    oo += trust * a * precisionDD;
    shiftK += trust * (shiftA - precisionAD * a * b);
    shiftO += trust * (shiftD - precisionDD * a * b);
  }
  const determinant = kk * oo - ko * ko;
  const k = clamp((oo * shiftK - ko * shiftO) / determinant, 1 / MAX_SPREAD, 1 / MIN_SPREAD);
  const o = (shiftO - ko * k) / oo;
  return { origin: o / k, unit: 1 / k, originVariance: 1 / oo, unitVariance: oo / (determinant * k * k) };
}

/** Mean/mean linking: the references keep their mean log discrimination and their mean difficulty. */
export function heldScale(references: Reference[], curves: Posterior[], before: Scale): Scale {
  const gapsAt = (unit: number): number[] => references.map(([, b], at) => curves[at].difficulty - unit * b);
  const variances = references.map(([, , , precision]) => 1 / precision + MISFIT ** 2);
  const kept = agreeing(gapsAt(before.unit).map((gap, at) => ({ gap: gap / before.unit, variance: variances[at] })));
  const mean = (values: number[]): number =>
    weightedMean(
      kept.map((at) => values[at]),
      kept.map((at) => 1 / variances[at]),
    );
  const unit = Math.exp(mean(references.map(([, , a], at) => Math.log(a / curves[at].slope))));
  const { originVariance, unitVariance } = before;
  return { origin: mean(gapsAt(unit)), unit, originVariance, unitVariance };
}

/** References from wrong marks would keep the mistake in the scale. So after such a correction, the learners keep their mean. */
export function afterCorrection(held: Scale, population: Population, before: Hyperparameters, learners: number): Scale {
  const meanBefore = (before.learnerMean - before.origin) / before.unit;
  const shift = (population.mean - held.origin) / held.unit - meanBefore;
  const sameLearners = Math.abs(learners - before.learners) < 0.05 * before.learners;
  if (!sameLearners || Math.abs(shift) < CORRECTED_SHIFT) return held;
  const floating = floatingScale(population);
  return { ...floating, origin: population.mean - floating.unit * meanBefore };
}

/** An item as a reference, if its responses have measured it well enough. */
export function referenceTo(
  item: number,
  { difficulty, variance, slope }: Posterior,
  evidence: CurveEvidence,
  { origin, unit }: Scale,
): Reference | undefined {
  const measured = variance > 0 && variance < (unit * REFERENCE_SD) ** 2 && evidence.precisionDD > 1;
  return measured ? [item, (difficulty - origin) / unit, slope * unit, unit ** 2 / variance] : undefined;
}

/** The best of the candidates, or none if the scale is not yet `held` and they are too few to hold it. */
export function holdingReferences(
  candidates: Reference[],
  { learners }: Population,
  held: boolean,
  quiet: boolean,
): Reference[] {
  const best = candidates.sort((one, other) => other[3] - one[3]).slice(0, MOST_REFERENCES);
  const precision = best.reduce((total, [, , , own]) => total + own, 0);
  const enough = quiet ? HOLDING.quiet : HOLDING.busy;
  return held || (precision >= enough.precision && learners >= enough.learners) ? best : [];
}

/** The places of the gaps that lie near the median of the well-measured ones. Two cannot outvote each other. */
function agreeing(gaps: { gap: number; variance: number }[]): number[] {
  const all = gaps.map((_, at) => at);
  const measured = gaps.filter(({ variance }) => variance < 0.5).map(({ gap }) => gap);
  if (measured.length < 3) return all;
  const median = quantile(measured, 0.5);
  const near = all.filter(
    (at) => Math.abs(gaps[at].gap - median) < Math.max(STRAY_LOGITS, STRAY_ERRORS * Math.sqrt(gaps[at].variance)),
  );
  return 2 * near.length > all.length ? near : all;
}
