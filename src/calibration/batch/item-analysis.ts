import { information, probability } from "../../irt/curve.ts";
import { attenuation } from "../../maths/logistic.ts";
import { sd } from "../../maths/statistics.ts";
import type { Fit, ItemParameters } from "./fit.ts";

/** Learners of like ability, and their mean score beside the model's. */
export interface AbilityGroup {
  learners: number;
  ability: number;
  observed: number;
  expected: number;
}

export interface ItemAnalysis {
  /** Mean squared residuals, near 1 when the model fits. Infit weights by information; outfit feels outliers. */
  infit: number;
  outfit: number;
  /** Infit's standard error where the model fits. */
  infitSd: number;
  /** The root mean square gap between the groups' observed and expected scores, less what chance explains. */
  gap: number;
  groups: AbilityGroup[];
}

/** Groups are half an sd wide, and the outer two are open. */
const GROUPS = 10;

export function expectedScore({ a, b, c }: ItemParameters, ability: number, variance = 0): number {
  return probability(attenuation(a * a * variance) * a, c, ability - b);
}

/**
 * Compares each response with what the learner's other responses predict. Judged against an ability that includes the
 * response itself, every item of a short test would seem to fit too well.
 */
export function analyseItems(fit: Fit, parameters: ItemParameters[]): ItemAnalysis[] {
  const { rows, population } = fit;
  const weights = parameters.map((_, item) => fit.item(item).weight);
  const sums = parameters.map(() => ({
    squares: 0,
    variance: 0,
    standardised: 0,
    noise: 0,
    groups: [] as AbilityGroup[],
  }));
  for (let learner = 0; learner < rows.learners; learner++) {
    const ability = fit.ability(learner);
    for (let cell = rows.start[learner]; cell < rows.start[learner + 1]; cell++) {
      const item = parameters[rows.item[cell]];
      const x = rows.score[cell];
      const weight = weights[rows.item[cell]];
      const known = probability(item.a, 0, ability.mean - item.b);
      const p = expectedScore(item, ability.mean, ability.sd ** 2);
      const earned = item.c === 0 ? 1 : known / (item.c + (1 - item.c) * known);
      const own = weight * information(item.a, item.c, ability.mean - item.b);
      const variance = 1 / Math.max(ability.sd ** -2 - own, fit.cohorts[fit.cohortOf[learner]].sd ** -2);
      const rest = ability.mean - variance * weight * item.a * (x - p) * earned;
      const expected = expectedScore(item, rest, variance);
      // Partial credit narrows the scatter around the curve, but not the part that comes from the unknown ability.
      const binary = Math.max(1e-4, expected * (1 - expected));
      const fromAbility = binary * (1 - 1 / (1 + binary * item.a ** 2 * variance));
      const spread = fromAbility + (binary - fromAbility) / weight;
      const sum = sums[rows.item[cell]];
      sum.squares += (x - expected) ** 2;
      sum.variance += spread;
      sum.noise += weight === 1 ? binary * (1 - 4 * binary) : 2 * spread ** 2;
      sum.standardised += (x - expected) ** 2 / spread;
      const place = Math.floor((2 * (rest - population.mean)) / population.sd + GROUPS / 2);
      const group = (sum.groups[Math.max(0, Math.min(GROUPS - 1, place))] ??= {
        learners: 0,
        ability: 0,
        observed: 0,
        expected: 0,
      });
      group.learners++;
      group.ability += (rest - group.ability) / group.learners;
      group.observed += (x - group.observed) / group.learners;
      group.expected += (expected - group.expected) / group.learners;
    }
  }
  return sums.map(({ squares, variance, standardised, noise, groups }, item) => ({
    infit: squares / variance,
    infitSd: Math.sqrt(noise) / variance,
    outfit: standardised / rows.met[item],
    gap: gapOf(Object.values(groups), rows.met[item]),
    groups: Object.values(groups),
  }));
}

function gapOf(groups: AbilityGroup[], met: number): number {
  let excess = 0;
  for (const { learners, observed, expected } of groups)
    excess += learners * (observed - expected) ** 2 - expected * (1 - expected);
  return Math.sqrt(Math.max(0, excess / met));
}

/** Cronbach's α over the items that every learner met. NaN with fewer than two, or if the totals do not vary. */
export function cronbachAlpha({ rows }: Fit): { alpha: number; items: number } {
  const totals = new Float64Array(rows.learners);
  let items = 0;
  let variances = 0;
  rows.met.forEach((met, item) => {
    if (met < rows.learners) return;
    items++;
    variances -= (rows.credit[item] / met) ** 2;
  });
  for (let learner = 0; learner < rows.learners; learner++)
    for (let cell = rows.start[learner]; cell < rows.start[learner + 1]; cell++) {
      if (rows.met[rows.item[cell]] < rows.learners) continue;
      totals[learner] += rows.score[cell];
      variances += rows.score[cell] ** 2 / rows.learners;
    }
  const total = sd(totals) ** 2;
  return { alpha: items > 1 && total > 0 ? (items / (items - 1)) * (1 - variances / total) : NaN, items };
}
