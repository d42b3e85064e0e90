/** Running figures of how a learner has been doing. Only the forecast reads them: they never enter an estimate. */
import type { Likelihood } from "../../irt/likelihood.ts";
import type { Belief } from "../../maths/gaussian.ts";
import type { Hyperparameters } from "../hyperparameters.ts";
import { type LearnerModel, newLearnerModel } from "../learner/state.ts";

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
  /** For each topic met, a quickly fading mean of its scores less one half. */
  topicScores: Map<number, number>;
}

/** All that is kept of a learner: the response model's part, and the forecast's. */
export interface Learner extends LearnerModel {
  trends: Trends;
}

/** The share of each fading figure that outlasts a response. */
const PERSISTENCE = { earlierSurprise: 0.6, spell: 0.85, wrongDelay: 0.97, topicScore: 0.6 };
/** Traits and loadings are fitted to each other in turn, so each item starts with a small loading of its own. */
const TRAIT_SEED = 0.3;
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
    topicScores: new Map(),
  };
}

/** `surprise` is the score less its expectation. */
export function recordSurprise(trends: Trends, surprise: number): void {
  trends.earlierSurprise = PERSISTENCE.earlierSurprise * (trends.earlierSurprise + trends.lastSurprise);
  trends.lastSurprise = surprise;
  trends.spell = PERSISTENCE.spell * trends.spell + surprise;
}

/** `delay` is the ln(seconds) of a wrong answer, less the item's usual. */
export function recordWrongDelay(trends: Trends, delay: number): void {
  trends.wrongDelay = PERSISTENCE.wrongDelay * trends.wrongDelay + delay;
  trends.wrongWeight = PERSISTENCE.wrongDelay * trends.wrongWeight + 1;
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

export function recordTopicScores({ topicScores }: Trends, topics: readonly number[], score: number): void {
  for (let index = 0; index < topics.length; index++) {
    const before = topicScores.get(topics[index]) ?? 0;
    // Single precision, as it is stored.
    topicScores.set(topics[index], Math.fround(before + (1 - PERSISTENCE.topicScore) * (score - 0.5 - before)));
  }
}
