import type { NextReply, NextRequest } from "../../api/next.ts";
import { next } from "../../engine/engine.ts";
import type { Exposure } from "../../selection/exposure.ts";
import { newSession, sessionScore } from "../../selection/session.ts";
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

/** Selects a learner's next items and notes them as served. Call it in a transaction. */
export function choose(
  request: NextRequest,
  learner: StoredLearner,
  learners: LearnerStore,
  catalogue: Catalogue,
  exposure: Exposure,
  token: boolean,
): NextReply {
  const { settings, numbers } = catalogue;
  const name = request.session ?? learner.test?.name ?? "default";
  const begun = settings.mode === "assessment" ? learners.test(learner, name) : undefined;
  const test = settings.mode === "assessment" ? (begun ?? { ...newSession(), name }) : undefined;
  const { items, ability, done, reason } = next(catalogue, learner, {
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
    now: Date.now(),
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
    session: test?.name,
    decision: test && sessionScore(test).decision,
  };
}
