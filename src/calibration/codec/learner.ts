/** A learner as numbers, in format 2: a marker, the fields below, and then those of each topic met. */
import type { Hyperparameters } from "../hyperparameters.ts";
import type { Learner } from "../learner/state.ts";
import { learnerOfFormat1 } from "./format-1.ts";

/** Format 1 begins with an ability, which is never this. */
const MARKER = -Infinity;
const HEADER = 34;
/** Two times in double precision, and twelve numbers in single. The row is rewritten at every response, so its size counts. */
const TOPIC_WIDTH = 8;
const UNMET = { responses: 0, lastResponse: 0, recent: 0, streak: 0, mastered: false };

/** It rounds the learner's topics as it stores them, so that one who stays in memory equals one who is read back. */
export function packLearner({ start, proficiency: p, habits: h, ...learner }: Learner): Float64Array {
  const packed = new Float64Array(1 + HEADER + TOPIC_WIDTH * p.topics.size);
  // prettier-ignore
  packed.set([
    MARKER, start?.mean ?? 0, start?.sd ?? 0,
    learner.responses, learner.clock, learner.lastAt, learner.speed, learner.speedVariance,
    p.mean, p.variance, p.form.intercept, p.form.slope, p.form.variance, p.practice, p.typicalTopicAmount,
    p.clock, p.staleness, p.stability,
    h.lastSurprise, h.earlierSurprise, h.spell, h.lastScore, h.meanScore, h.haste, h.run,
    h.rightDelay, h.rightWeight, h.wrongDelay, h.wrongWeight, h.trait, h.traitPrecision, h.reach, h.reachPrecision,
    p.topicLogPractice, p.topicPractice,
  ]);
  const singles = singlesOf(packed);
  let at = 1 + HEADER;
  for (const [topic, effect] of p.topics) {
    const habit = h.topics.get(topic) ?? UNMET;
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
    singles[single++] = habit.recent = Math.fround(habit.recent);
    singles[single++] = habit.responses;
    singles[single++] = habit.lastResponse;
    singles[single] = 2 * habit.streak + Number(habit.mastered);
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
    responses: next(), clock: next(), lastAt: next(), speed: next(), speedVariance: next(),
    proficiency: {
      mean: next(), variance: next(), form: { intercept: next(), slope: next(), variance: next() }, topics: new Map(),
      practice: next(), topicPractice: 0, topicLogPractice: 0, typicalTopicAmount: next(),
      clock: next(), staleness: next(), stability: next(),
    },
    habits: {
      lastSurprise: next(), earlierSurprise: next(), spell: next(), lastScore: next(), meanScore: next(), haste: next(),
      run: next(), rightDelay: next(), rightWeight: next(), wrongDelay: next(), wrongWeight: next(),
      trait: next(), traitPrecision: next(), reach: next(), reachPrecision: next(), topics: new Map(),
    },
  };
  const { proficiency, habits } = learner;
  proficiency.topicLogPractice = next();
  proficiency.topicPractice = next();
  const singles = singlesOf(packed);
  let place = 0;
  const single = (): number => singles[place++];
  for (; at < packed.length; at += TOPIC_WIDTH) {
    place = 2 * (at + 2);
    const topic = single();
    // prettier-ignore
    proficiency.topics.set(topic, {
      intercept: single(), slope: single(), variance: single(), responses: single(), lastAt: packed[at + 1],
      practice: single(), clock: packed[at], staleness: single(), stability: single(),
    });
    const [recent, responses, lastResponse, streak] = [single(), single(), single(), single()];
    const habit = { responses, lastResponse, recent, streak: streak >> 1, mastered: streak % 2 === 1 };
    if (responses > 0) habits.topics.set(topic, habit);
  }
  return learner;
}

function singlesOf(packed: Float64Array): Float32Array {
  return new Float32Array(packed.buffer, packed.byteOffset, 2 * packed.length);
}
