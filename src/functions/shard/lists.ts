/** A shard's part of the lists of learners and of tests. */
import type { LearnerQuery, LearnerSummary } from "../../api/learners.ts";
import type { SessionSummary } from "../../api/sessions.ts";
import type { Catalogue } from "../../engine/catalogue.ts";
import { listedLearner, sessionSummary } from "../../engine/views.ts";
import type { LearnerStore } from "./learner-store.ts";
import type { ShardPage } from "./read-back.ts";

/** A place in the list of tests is a learner's serial number times this, plus the count of their tests already listed. */
const PLACES_PER_LEARNER = 1e6;

/** One shard's part of a page holds about this many learner-topics at most. */
const MOST_CELLS = 25_000;

export function learnersIn(
  learners: LearnerStore,
  catalogue: Catalogue,
  after: number,
  limit: number,
  query: Pick<LearnerQuery, "cohort" | "topics" | "at">,
  at: number,
): ShardPage<LearnerSummary> {
  const most = query.topics ? Math.min(limit, Math.ceil(MOST_CELLS / (catalogue.topics.length + 1))) : limit;
  const found = learners.page(after, most + 1, query.cohort);
  const page = found.slice(0, most);
  const entries = page.map((learner) => listedLearner(learner, catalogue, query, at));
  return { entries, after: page.at(-1)?.serial ?? after, more: found.length > most };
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
