import { clockAt, newLearner, overallAbility } from "../../calibration/learner.ts";
import { attemptsOf } from "../../calibration/refit/transcript.ts";
import type { LearnerHistory, LearnerQuery, LearnerSummary, LearnerView, Pair } from "../../api/learners.ts";
import { predict } from "../../engine/engine.ts";
import { dateOf, historyOf, topicProgress, type TopicProgress } from "../../engine/progress.ts";
import type { Catalogue } from "./catalogue.ts";
import type { ShardPage } from "./read-back.ts";
import type { StoredLearner } from "./stored-learner.ts";
import type { Stores } from "./stores.ts";

/** One shard's part of a page holds about this many learner-topics at most. */
const MOST_CELLS = 25_000;

function learnerSummary({ id, beliefs, history }: StoredLearner, { values }: Catalogue, at: number): LearnerSummary {
  const ability = overallAbility(beliefs, values, clockAt(beliefs, at));
  return { learner: id, ability, responses: history.count - history.voided, last_at: dateOf(beliefs.lastAt) };
}

/** The topics that the learner has met and, in practice, every other that has an item. */
function topicsOf({ beliefs }: StoredLearner, catalogue: Catalogue, at: number): TopicProgress[] {
  const clock = clockAt(beliefs, at);
  const practice = catalogue.settings.mode === "practice";
  const topics: TopicProgress[] = [];
  catalogue.topics.forEach((name, topic) => {
    if (beliefs.proficiency.topics.has(topic) || (practice && catalogue.pool.typical.of(topic)))
      topics.push(topicProgress(catalogue, beliefs, topic, name, clock));
  });
  return topics;
}

export function learnerView(
  learner: StoredLearner,
  { learners, cohorts }: Stores,
  catalogue: Catalogue,
  at: number,
): LearnerView {
  const topics = topicsOf(learner, catalogue, at);
  const mastered = topics.filter(({ state }) => state === "mastered").map(({ topic }) => catalogue.topicNumber(topic));
  return {
    ...learnerSummary(learner, catalogue, at),
    topics,
    next_review_at: dateOf(catalogue.mastery.nextReviewAt(learner.beliefs, mastered)),
    cohorts: cohorts.of(learner.serial),
    sessions: learners.testNames(learner),
  };
}

export function learnersIn(
  { learners }: Stores,
  catalogue: Catalogue,
  after: number,
  limit: number,
  { cohort, topics, at: asked }: Pick<LearnerQuery, "cohort" | "topics" | "at">,
  at: number,
): ShardPage<LearnerSummary> {
  const most = topics ? Math.min(limit, Math.ceil(MOST_CELLS / (catalogue.topics.length + 1))) : limit;
  const found = learners.page(after, most + 1, cohort);
  const page = found.slice(0, most);
  const entries = page.map((learner) => ({
    // A list of results from last term is of how the learners did then, unless it is asked for another time.
    ...learnerSummary(learner, catalogue, asked === undefined ? learner.beliefs.lastAt : at),
    ...(topics && { topics: topicsOf(learner, catalogue, at) }),
  }));
  return { entries, after: page.at(-1)?.serial ?? after, more: found.length > most };
}

/** The transcripts must be up to date. */
export function learnerHistory(
  { id, serial, beliefs }: StoredLearner,
  { transcripts, log }: Stores,
  catalogue: Catalogue,
): LearnerHistory {
  const entries = transcripts.read(serial - 1, 1, log.head).learners.get(serial)?.entries ?? new Float64Array(0);
  const transcript = { entries, start: beliefs.start };
  const attempts = attemptsOf(transcript, (item) =>
    item < catalogue.size ? catalogue.listings[item].keyRevision : -1,
  );
  return { learner: id, history: historyOf(catalogue, transcript, attempts, catalogue.topics) };
}

/** A learner or an item that the bank has not met counts as a newcomer, and is not stored. */
export function predictions({ learners }: Stores, catalogue: Catalogue, pairs: Pair[], at: number): number[] {
  const unknown = new Set(pairs.map(({ item }) => item).filter((item) => catalogue.lacks(item)));
  const newcomer = learners.transient("", newLearner(catalogue.values));
  return catalogue.withStandIns([...unknown], () =>
    pairs.map(({ learner, item }) =>
      predict(catalogue, learners.find(learner) ?? newcomer, catalogue.numbers.get(item)!, at),
    ),
  );
}
