/** Running figures of how a learner has been doing. Only the forecast reads them: they never enter an estimate. */
import type { Likelihood } from "../../irt/likelihood.ts";

export interface TopicHabits {
  responses: number;
  /** The learner's count of responses at the latest on this topic. */
  lastResponse: number;
  /** The latest scores, less one half, averaged with quickly fading weights. */
  recent: number;
  /** Full scores in a row. */
  streak: number;
  /** Whether the latest response on the topic left it mastered. */
  mastered: boolean;
}

export interface Habits {
  /** The latest score less its expectation, a quickly fading sum of those before it, and a slowly fading sum of all. */
  lastSurprise: number;
  earlierSurprise: number;
  spell: number;
  /** Scores less one half: the latest, and a slowly fading mean. */
  lastScore: number;
  meanScore: number;
  /** Fading sums of how much longer than most the learner took when right and when wrong, each with its weight. */
  rightDelay: number;
  rightWeight: number;
  wrongDelay: number;
  wrongWeight: number;
  /** A fading mean of the share of rapid responses. */
  haste: number;
  /** Evidence and its precision for a second, unnamed ability, and for doing unexpectedly well on hard items. */
  trait: number;
  traitPrecision: number;
  reach: number;
  reachPrecision: number;
  /** Responses in a row on the latest topic. */
  run: number;
  topics: Map<number, TopicHabits>;
}

const DELAY_PERSISTENCE = 0.97;
/** Traits and loadings are fitted to each other in turn, so each item starts with a small loading of its own. */
const TRAIT_SEED = 0.3;
/** Not `scatter`: stored loadings were fitted to the seeds that these six digits give. */
const GOLDEN_RATIO = 0.618034;

export function newHabits(): Habits {
  return {
    lastSurprise: 0,
    earlierSurprise: 0,
    spell: 0,
    lastScore: 0,
    meanScore: 0,
    rightDelay: 0,
    rightWeight: 0,
    wrongDelay: 0,
    wrongWeight: 0,
    haste: 0,
    trait: 0,
    traitPrecision: 0,
    reach: 0,
    reachPrecision: 0,
    run: 0,
    topics: new Map(),
  };
}

/** `responses` includes this one. */
export function recordResult(habits: Habits, responses: number, score: number, expected: number, effort: number): void {
  habits.earlierSurprise = 0.6 * (habits.earlierSurprise + habits.lastSurprise);
  habits.lastSurprise = score - expected;
  habits.spell = 0.85 * habits.spell + habits.lastSurprise;
  habits.lastScore = score - 0.5;
  habits.meanScore += (score - 0.5 - habits.meanScore) / Math.min(responses + 3, 100);
  habits.haste += 0.3 * (1 - effort - habits.haste);
}

export function recordDelay(habits: Habits, score: number, delay: number): void {
  if (score >= 0.5) {
    habits.rightDelay = DELAY_PERSISTENCE * habits.rightDelay + delay;
    habits.rightWeight = DELAY_PERSISTENCE * habits.rightWeight + 1;
  } else {
    habits.wrongDelay = DELAY_PERSISTENCE * habits.wrongDelay + delay;
    habits.wrongWeight = DELAY_PERSISTENCE * habits.wrongWeight + 1;
  }
}

/** Regresses the learner's residuals on the items' trait loadings, and on their hardness. */
export function recordResidual(
  habits: Habits,
  item: number,
  traitLoading: number,
  hardness: number,
  { gradient, information }: Likelihood,
): void {
  const loading = traitLoading + TRAIT_SEED * (((item * GOLDEN_RATIO) % 1) - 0.5);
  habits.trait += loading * gradient;
  habits.traitPrecision += loading * loading * information;
  habits.reach += hardness * gradient;
  habits.reachPrecision += hardness * hardness * information;
}

/** `responses` includes this one. */
export function recordOnTopics(habits: Habits, topics: readonly number[], responses: number, score: number): void {
  for (let index = 0; index < topics.length; index++) {
    let topic = habits.topics.get(topics[index]);
    if (!topic)
      habits.topics.set(
        topics[index],
        (topic = { responses: 0, lastResponse: 0, recent: 0, streak: 0, mastered: false }),
      );
    if (index === 0) habits.run = topic.lastResponse === responses - 1 ? habits.run + 1 : 1;
    topic.responses++;
    topic.lastResponse = responses;
    topic.recent += 0.4 * (score - 0.5 - topic.recent);
    topic.streak = score === 1 ? topic.streak + 1 : 0;
  }
}
