/** What a tutor is told of a learner: where each topic stands now, and how they got there. */
import { SUMS_WIDTH } from "../calibration/hyperparameters.ts";
import { EVIDENCE_WIDTH } from "../calibration/evidence.ts";
import {
  type Learner,
  type Mastery,
  MEMORY_WIDTH,
  newLearner,
  overallAbility,
  topicAbility,
} from "../calibration/learner.ts";
import { type Attempt, entryView, type Transcript } from "../calibration/refit/transcript.ts";
import type { Belief } from "../maths/gaussian.ts";
import type { TopicState } from "../records/mastery.ts";
import { type Estimates, type LearnerState, respond } from "./engine.ts";

export type Judging = Estimates & { mastery: Mastery };

export interface TopicProgress {
  topic: string;
  ability: Belief;
  p_correct: number;
  p_mastered: number;
  state: TopicState;
  responses: number;
  last_at: string | null;
}

export interface Milestone {
  at: string | null;
  responses: number;
  ability: Belief;
  mastered: number;
  topics: Pick<TopicProgress, "topic" | "p_correct" | "p_mastered" | "state">[];
}

/** A history has up to about this many points at even steps, and as many again at the ends of days. */
const POINTS = 100;
const DAY_MS = 86_400_000;

export function dateOf(at: number | undefined): string | null {
  return at ? new Date(at).toISOString() : null;
}

/** `clock` is the learner's own: see `clockAt`. */
export function topicProgress(
  { mastery, values }: Judging,
  learner: Learner,
  topic: number,
  name: string,
  clock: number,
): TopicProgress {
  const effect = learner.proficiency.topics.get(topic);
  const pMastered = mastery.pMastered(learner, topic, clock);
  return {
    topic: name,
    ability: topicAbility(learner, topic, values, clock),
    p_correct: mastery.pCorrect(learner, topic, clock),
    p_mastered: pMastered,
    state: mastery.state(learner, topic, clock, pMastered),
    responses: effect?.responses ?? 0,
    last_at: dateOf(effect?.lastAt),
  };
}

/** Replays a learner under today's estimates. Each point lists the topics that were practised since the one before. */
export function historyOf(
  bank: Judging,
  { entries, start }: Transcript,
  attempts: Attempt[],
  names: readonly string[],
): Milestone[] {
  const memories = new Map<number, Float64Array>();
  const beliefs = newLearner(bank.values, start);
  const learner: LearnerState = {
    beliefs,
    recent: [],
    memoryOf: (item) => memories.get(item) ?? new Float64Array(MEMORY_WIDTH),
  };
  const outbox = { evidence: new Float64Array(EVIDENCE_WIDTH), offset: 0, sums: new Float64Array(SUMS_WIDTH) };
  const days = attempts.map(({ at }) => Math.floor(at / DAY_MS));
  const [stride, daily] = [Math.ceil(attempts.length / POINTS), new Set(days).size <= POINTS];
  const entry = entryView();
  const practised = new Set<number>();
  const points: Milestone[] = [];
  for (const [index, { offset, at, aid }] of attempts.entries()) {
    const { item, score, marks, timeMs, option, keyRevision } = entry.seek(entries, offset);
    memories.set(
      item,
      respond(bank, learner, { item, score, marks, timeMs, at: at || NaN, option, keyRevision, aid }, outbox).memory,
    );
    for (const topic of bank.table.topics[item]) practised.add(topic);
    const responses = index + 1;
    if (responses % stride > 0 && responses < attempts.length && !(daily && days[responses] !== days[index])) continue;
    const { clock, topics: met } = beliefs.proficiency;
    const topics = Array.from(practised, (topic) => {
      const { p_correct, p_mastered, state } = topicProgress(bank, beliefs, topic, names[topic], clock);
      return { topic: names[topic], p_correct, p_mastered, state };
    });
    const mastered = [...met.keys()].filter((topic) => bank.mastery.state(beliefs, topic, clock) === "mastered").length;
    points.push({ at: dateOf(at), responses, ability: overallAbility(beliefs, bank.values), mastered, topics });
    practised.clear();
  }
  return points;
}
