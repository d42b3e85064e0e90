/** Running figures of how a learner has been doing. Only the forecast reads them: they never enter an estimate. */
import type { Likelihood } from "../../irt/likelihood.ts";
import type { Belief } from "../../maths/gaussian.ts";
import type { Hyperparameters } from "../hyperparameters.ts";
import { type LearnerModel, newLearnerModel } from "../learner/state.ts";
import { TRAIT_SEED, TREND_PERSISTENCE } from "../parameters.ts";

export interface Trends {
  /** The latest score less its expectation, a quickly fading sum of those before it, and a slowly fading sum of all. */
  lastSurprise: number;
  earlierSurprise: number;
  spell: number;
  /** A fading sum of how much longer than most the learner took when wrong, and its weight. */
  wrongDelay: number;
  wrongWeight: number;
  /** The summed gradient and information for a second, unnamed ability, and for doing well on hard items. */
  trait: number;
  traitPrecision: number;
  reach: number;
  reachPrecision: number;
}

/** All that is kept of a learner: the response model's part, and the forecast's. */
export interface Learner extends LearnerModel {
  trends: Trends;
}

/** Not `scatter`: stored loadings were fitted to the seeds that these six digits give. */
const GOLDEN_RATIO = 0.618034;

/** A learner of whom nothing is known, or only a `start` on the bank's scale. */
export function newLearner(values: Hyperparameters, start?: Belief): Learner {
  return { ...newLearnerModel(values, start), trends: noTrends() };
}

export function noTrends(): Trends {
  return {
    lastSurprise: 0,
    earlierSurprise: 0,
    spell: 0,
    wrongDelay: 0,
    wrongWeight: 0,
    trait: 0,
    traitPrecision: 0,
    reach: 0,
    reachPrecision: 0,
  };
}

/** `surprise` is the score less its expectation. */
export function recordSurprise(trends: Trends, surprise: number): void {
  trends.earlierSurprise = TREND_PERSISTENCE.earlierSurprise * (trends.earlierSurprise + trends.lastSurprise);
  trends.lastSurprise = surprise;
  trends.spell = TREND_PERSISTENCE.spell * trends.spell + surprise;
}

/** `delay` is the ln(seconds) of a wrong answer, less the item's usual. */
export function recordWrongDelay(trends: Trends, delay: number): void {
  trends.wrongDelay = TREND_PERSISTENCE.wrongDelay * trends.wrongDelay + delay;
  trends.wrongWeight = TREND_PERSISTENCE.wrongDelay * trends.wrongWeight + 1;
}

/** Regresses the learner's residuals on the items' trait loadings, and on their hardness: Σ x·g and Σ x²·I for each. */
export function recordResidual(
  trends: Trends,
  item: number,
  traitLoading: number,
  hardness: number,
  { gradient, information }: Likelihood,
): void {
  const loading = traitLoading + TRAIT_SEED * (((item * GOLDEN_RATIO) % 1) - 0.5);
  trends.trait += loading * gradient;
  trends.traitPrecision += loading * loading * information;
  trends.reach += hardness * gradient;
  trends.reachPrecision += hardness * hardness * information;
}
