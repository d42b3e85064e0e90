/** A learner as numbers, in format 2: a marker, the fields below, and then those of each topic met. */
import type { Learner } from "../forecast/trends.ts";
import type { Hyperparameters } from "../hyperparameters.ts";
import { learnerOfFormat1 } from "./format-1.ts";

/** Format 1 begins with an ability, which is never this. */
const MARKER = -Infinity;
const HEADER = 29;
/** Two times in double precision, and ten numbers in single. The row is rewritten at every response, so its size counts. */
const TOPIC_WIDTH = 7;

/** It rounds the learner's topics as it stores them, so that one who stays in memory equals one who is read back. */
export function packLearner(learner: Learner): Float64Array {
  const { start, proficiency: p, trends: t } = learner;
  const packed = new Float64Array(1 + HEADER + TOPIC_WIDTH * p.topics.size);
  // prettier-ignore
  packed.set([
    MARKER, start?.mean ?? 0, start?.sd ?? 0,
    learner.responses, learner.lastScore, learner.clock, learner.lastAt, learner.speed, learner.speedVariance,
    p.mean, p.variance, p.form.intercept, p.form.slope, p.form.variance,
    p.practice, p.clock, p.staleness, p.stability, p.topicPractice, p.topicLogPractice, p.typicalTopicAmount,
    t.lastSurprise, t.earlierSurprise, t.spell, t.wrongDelay, t.wrongWeight,
    t.trait, t.traitPrecision, t.reach, t.reachPrecision,
  ]);
  const singles = singlesOf(packed);
  let at = 1 + HEADER;
  for (const [topic, effect] of p.topics) {
    packed[at] = effect.clock;
    packed[at + 1] = effect.lastAt;
    let single = 2 * (at + 2);
    singles[single++] = topic;
    singles[single++] = effect.intercept = Math.fround(effect.intercept);
    singles[single++] = effect.slope = Math.fround(effect.slope);
    singles[single++] = effect.variance = Math.fround(effect.variance);
    singles[single++] = effect.responses;
    singles[single++] = effect.practice = Math.fround(effect.practice);
    singles[single++] = effect.staleness = Math.fround(effect.staleness);
    singles[single++] = effect.stability = Math.fround(effect.stability);
    singles[single++] = effect.recentMisses = Math.fround(effect.recentMisses);
    singles[single] = Number(learner.mastered.has(topic));
    at += TOPIC_WIDTH;
  }
  return packed;
}

export function isCurrentFormat(packed: Float64Array): boolean {
  return packed[0] === MARKER;
}

/** The bank's `values` are needed only to read format 1. */
export function unpackLearner(packed: Float64Array, values: Hyperparameters): Learner {
  if (!isCurrentFormat(packed)) return learnerOfFormat1(packed, values);
  let at = 1;
  const next = (): number => packed[at++];
  const start = { mean: next(), sd: next() };
  // prettier-ignore
  const learner: Learner = {
    start: start.sd > 0 ? start : undefined,
    responses: next(), lastScore: next(), clock: next(), lastAt: next(), speed: next(), speedVariance: next(),
    proficiency: {
      mean: next(), variance: next(), form: { intercept: next(), slope: next(), variance: next() }, topics: new Map(),
      practice: next(), clock: next(), staleness: next(), stability: next(),
      topicPractice: next(), topicLogPractice: next(), typicalTopicAmount: next(),
    },
    mastered: new Set(),
    trends: {
      lastSurprise: next(), earlierSurprise: next(), spell: next(), wrongDelay: next(), wrongWeight: next(),
      trait: next(), traitPrecision: next(), reach: next(), reachPrecision: next(),
    },
  };
  const { proficiency, mastered } = learner;
  const singles = singlesOf(packed);
  let place = 0;
  const single = (): number => singles[place++];
  for (; at < packed.length; at += TOPIC_WIDTH) {
    place = 2 * (at + 2);
    const topic = single();
    // prettier-ignore
    proficiency.topics.set(topic, {
      intercept: single(), slope: single(), variance: single(), responses: single(), lastAt: packed[at + 1],
      practice: single(), clock: packed[at], staleness: single(), stability: single(), recentMisses: single(),
    });
    if (single() > 0) mastered.add(topic);
  }
  return learner;
}

function singlesOf(packed: Float64Array): Float32Array {
  return new Float32Array(packed.buffer, packed.byteOffset, 2 * packed.length);
}
