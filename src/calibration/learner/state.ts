import type { Belief } from "../../maths/gaussian.ts";
import type { Hyperparameters } from "../hyperparameters.ts";
import { SPEED_VARIANCE } from "../parameters.ts";
import { newProficiency, type Proficiency } from "./proficiency.ts";

/** What the response model keeps of a learner. */
export interface LearnerModel {
  /** An ability that the learner was given to start from, on the bank's scale. */
  start: Belief | undefined;
  /** A refit replaces this, and leaves the rest. */
  proficiency: Proficiency;
  /** The topics that have been declared mastered, at their latest response or since. */
  mastered: Set<number>;
  responses: number;
  /** The score of the latest response, as it was given. */
  lastScore: number;
  /** Seconds since the first response. One without a date counts as a short while. */
  clock: number;
  /** Epoch ms; 0 until a response has a date. */
  lastAt: number;
  /** How much quicker than the items' typical ln(seconds) the learner is. */
  speed: number;
  speedVariance: number;
}

/** A learner of whom nothing is known, or only a `start` on the bank's scale. */
export function newLearnerModel(values: Hyperparameters, start?: Belief): LearnerModel {
  const { mean, sd } = startingBelief(values, start);
  return {
    start,
    proficiency: newProficiency(mean, sd * sd),
    mastered: new Set(),
    responses: 0,
    lastScore: 0,
    clock: 0,
    lastAt: 0,
    speed: values.speedMean,
    speedVariance: SPEED_VARIANCE,
  };
}

/** The prior of θ on the working scale: the given start, or else the population. */
export function startingBelief(values: Hyperparameters, start: Belief | undefined): Belief {
  if (!start) return { mean: values.learnerMean, sd: values.learnerSd };
  return { mean: values.origin + values.unit * start.mean, sd: values.unit * Math.max(start.sd, 0.01) };
}

/** A refit's belief is worth storing if it moves a mean or a variance by this much. */
const WORTH_STORING = 0.004;

/** A learner as a refit's replay leaves them. Its `lastAt` differs from theirs after a correction or a merge. */
export type Replay = Pick<LearnerModel, "proficiency" | "lastAt">;

/** Gives the learner a refit's proficiency, unless it is all but the same as theirs. Says whether it did. */
export function replaceProficiency(learner: LearnerModel, { proficiency: next, lastAt }: Replay): boolean {
  const now = learner.proficiency;
  const far = (one: number, other: number): boolean => !(Math.abs(one - other) < WORTH_STORING);
  let moved = far(now.mean, next.mean) || far(now.variance, next.variance) || far(now.practice, next.practice);
  moved ||= lastAt !== learner.lastAt || far(now.clock, next.clock) || now.topics.size !== next.topics.size;
  for (const [topic, { intercept, slope, responses, lastAt: topicAt, recentMisses }] of next.topics) {
    const effect = now.topics.get(topic);
    moved ||=
      effect?.responses !== responses ||
      effect.lastAt !== topicAt ||
      far(effect.recentMisses, recentMisses) ||
      far(effect.intercept + effect.slope * now.mean, intercept + slope * next.mean);
  }
  if (moved) [learner.proficiency, learner.lastAt] = [next, lastAt];
  return moved;
}

export function learnerResponses(learner: LearnerModel): number {
  return learner.responses;
}

export function learnerTopics(learner: LearnerModel): number[] {
  return [...learner.proficiency.topics.keys()].sort((a, b) => a - b);
}
