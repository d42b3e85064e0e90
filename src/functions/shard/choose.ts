import type { NextReply, NextRequest } from "../../api/next.ts";
import { clockAt } from "../../calibration/learner.ts";
import { next } from "../../engine/engine.ts";
import type { Exposure } from "../../selection/exposure.ts";
import { newSession, sessionScore } from "../../selection/session.ts";
import { Problem } from "../../api/problem.ts";
import type { Catalogue } from "./catalogue.ts";
import type { LearnerStore } from "./learner-store.ts";
import type { StoredLearner } from "./stored-learner.ts";

function numbered(names: string[] | undefined, numbers: Map<string, number>): number[] | undefined {
  return names?.flatMap((name) => numbers.get(name) ?? []);
}

/** Candidates that the bank has not heard of are all alike, so a request needs no more of them than it will be served. */
export function unknownCandidates({ candidates, exclude, count = 1 }: NextRequest, catalogue: Catalogue): string[] {
  if (!candidates) return [];
  const excluded = new Set(exclude);
  return [...new Set(candidates.filter((id) => catalogue.lacks(id) && !excluded.has(id)))].slice(0, count);
}

/** A misspelt topic would otherwise read as one that is finished. */
export function checkTopics({ topics = [] }: NextRequest, catalogue: Catalogue): void {
  const unknown = topics.find((name) => !catalogue.hasTopic(name));
  if (unknown !== undefined)
    throw new Problem(
      422,
      `topics: no item of this bank has had the topic ${JSON.stringify(unknown)}. Check its spelling.`,
    );
}

/** The names of the item's topics that the learner has mastered at the time `at`. */
export function masteredOf(id: string, learner: StoredLearner | undefined, catalogue: Catalogue, at: number): string[] {
  const item = catalogue.numbers.get(id);
  if (!learner || item === undefined) return [];
  const { beliefs } = learner;
  return catalogue.table.topics[item]
    .filter((topic) => catalogue.mastery.state(beliefs, topic, clockAt(beliefs, at)) === "mastered")
    .map((topic) => catalogue.topics[topic]);
}

/** Selects a learner's next items and notes them as served. Call it in a transaction. */
export function choose(
  request: NextRequest,
  learner: StoredLearner,
  learners: LearnerStore,
  catalogue: Catalogue,
  exposure: Exposure,
  token: boolean,
  now: number,
): NextReply {
  const { pool, values, numbers } = catalogue;
  const { target_success } = request;
  const settings = target_success === undefined ? catalogue.settings : { ...catalogue.settings, target_success };
  const name = request.session ?? learner.test?.name ?? "default";
  const begun = settings.mode === "assessment" ? learners.test(learner, name) : undefined;
  const test = settings.mode === "assessment" ? (begun ?? { ...newSession(), name }) : undefined;
  const { items, ability, done, reason, nextReviewAt } = next({ pool, settings, values }, learner, {
    session: test,
    exposure,
    request: {
      count: request.count ?? 1,
      candidates: numbered(request.candidates, numbers),
      exclude: token ? catalogue.ungradable : request.exclude && new Set(numbered(request.exclude, numbers)),
      topics: request.topics?.map((name) => catalogue.topicNumber(name)),
      risk: request.risk,
      weakTopics: request.weak_topics,
    },
    random: Math.random,
    now,
  });
  // A test that has nothing more to serve must not take the place of one that is under way.
  if (begun && done) learners.saveTest(learner, begun);
  else if (test) learners.resumeTest(learner, test);
  for (const { item } of items) if (item < catalogue.size) learner.serve(item, catalogue.listings[item].revision);
  learners.touch(learner);
  return {
    items: items.map(({ item, pCorrect, timeMs, explore }) => ({
      id: catalogue.ids[item],
      p_correct: pCorrect,
      time_ms: timeMs && Math.round(timeMs),
      explore,
    })),
    ability,
    done,
    reason,
    next_review_at: nextReviewAt === undefined ? undefined : new Date(nextReviewAt).toISOString(),
    session: test?.name,
    decision: test && sessionScore(test).decision,
  };
}
