/** A learner as numbers, in format 2: a marker, the fields below, and then those of each topic met. */
import type { BankValues } from "../bank-values.ts";
import type { Learner } from "../learner/state.ts";
import { learnerOfFormat1 } from "./format-1.ts";

/** Format 1 begins with an ability, which is never this. */
const MARKER = -Infinity;
const HEADER = 30;
const TOPIC_WIDTH = 9;

export function packLearner({ start, proficiency: p, habits: h, ...learner }: Learner): Float64Array {
  const packed = new Float64Array(1 + HEADER + TOPIC_WIDTH * p.topics.size);
  // prettier-ignore
  packed.set([
    MARKER, start?.mean ?? 0, start?.sd ?? 0,
    learner.responses, learner.clock, learner.lastAt, learner.speed, learner.speedVariance,
    p.mean, p.variance, p.form.intercept, p.form.slope, p.form.variance, p.practice, p.typicalTopicAmount,
    h.lastSurprise, h.earlierSurprise, h.spell, h.lastScore, h.meanScore, h.haste, h.run,
    h.rightDelay, h.rightWeight, h.wrongDelay, h.wrongWeight, h.trait, h.traitPrecision, h.reach, h.reachPrecision,
    p.topicLogPractice,
  ]);
  let at = 1 + HEADER;
  for (const [topic, effect] of p.topics) {
    const habit = h.topics.get(topic);
    packed[at++] = topic;
    packed[at++] = effect.intercept;
    packed[at++] = effect.slope;
    packed[at++] = effect.variance;
    packed[at++] = effect.practice;
    packed[at++] = habit?.responses ?? 0;
    packed[at++] = habit?.lastResponse ?? 0;
    packed[at++] = habit?.recent ?? 0;
    packed[at++] = habit?.streak ?? 0;
  }
  return packed;
}

export function isCurrentFormat(packed: Float64Array): boolean {
  return packed[0] === MARKER;
}

/** The bank's `values` are needed only to read format 1. */
export function unpackLearner(packed: Float64Array, values: BankValues): Learner {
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
    },
    habits: {
      lastSurprise: next(), earlierSurprise: next(), spell: next(), lastScore: next(), meanScore: next(), haste: next(),
      run: next(), rightDelay: next(), rightWeight: next(), wrongDelay: next(), wrongWeight: next(),
      trait: next(), traitPrecision: next(), reach: next(), reachPrecision: next(), topics: new Map(),
    },
  };
  const { proficiency, habits } = learner;
  proficiency.topicLogPractice = next();
  while (at < packed.length) {
    const topic = next();
    const effect = { intercept: next(), slope: next(), variance: next(), practice: next() };
    const habit = { responses: next(), lastResponse: next(), recent: next(), streak: next() };
    proficiency.topics.set(topic, effect);
    proficiency.topicPractice += effect.practice;
    if (habit.responses > 0) habits.topics.set(topic, habit);
  }
  return learner;
}
