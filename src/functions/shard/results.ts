import type { SessionSummary, SessionView } from "../../api/sessions.ts";
import { sessionScore } from "../../selection/session.ts";
import type { Catalogue } from "./catalogue.ts";
import type { LearnerStore } from "./learner-store.ts";
import type { Log } from "./log.ts";
import type { ShardPage } from "./read-back.ts";
import type { Test } from "./stored-learner.ts";

/** A place in the list of tests is a learner's serial number times this, plus the count of their tests already listed. */
const PLACES_PER_LEARNER = 1e6;

function sessionSummary(learner: string, test: Test, { settings }: Catalogue): SessionSummary {
  const { ability, scored, length, reason, cut, decision } = sessionScore(test, settings);
  return {
    learner,
    session: test.name,
    score: scored.length > 0 ? ability.mean : null,
    standard_error: scored.length > 0 ? ability.sd : null,
    decision: decision ?? null,
    cut,
    length,
    done: reason !== undefined,
    reason,
    started_at: test.began === undefined ? undefined : new Date(test.began).toISOString(),
  };
}

export function sessionView(learner: string, test: Test, catalogue: Catalogue, log: Log): SessionView {
  const { ability, prior } = sessionScore(test);
  const records = log.recordsAt(test.items.flatMap(({ entry }) => entry ?? []));
  return {
    ...sessionSummary(learner, test, catalogue),
    items: test.items.map(({ item, a, b, c, score, entry, answer, pretest, explore = false, voided = false }) => ({
      id: catalogue.ids[item],
      parameters: { a, b, c },
      score,
      answer: entry === undefined ? answer : records.get(entry)?.answer,
      scored: !pretest,
      explore,
      voided,
    })),
    prior,
    score: ability.mean,
    standard_error: ability.sd,
    ability,
  };
}

/** Up to `limit` tests, in the order that their learners came. With a `name`, only the tests of that name. */
export function sessionsIn(
  learners: LearnerStore,
  catalogue: Catalogue,
  after: number,
  limit: number,
  name?: string,
): ShardPage<SessionSummary> {
  const entries: SessionSummary[] = [];
  let last = after;
  for (const { learner, names } of learners.withTests(Math.floor(after / PLACES_PER_LEARNER))) {
    for (const [index, each] of names.entries()) {
      const place = learner.serial * PLACES_PER_LEARNER + index + 1;
      if (place <= after || (name ?? each) !== each) continue;
      if (entries.length === limit) return { entries, after: last, more: true };
      entries.push(sessionSummary(learner.id, learners.test(learner, each)!, catalogue));
      last = place;
    }
  }
  return { entries, after: last, more: false };
}
