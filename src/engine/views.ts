/** Learners, forecasts, tests and responses as the API shows them. */
import type { LearnerHistory, LearnerQuery, LearnerSummary, LearnerView, Pair } from "../api/learners.ts";
import type { SessionSummary, SessionView } from "../api/sessions.ts";
import { evidenceView } from "../calibration/evidence.ts";
import { clockAt, newLearner, overallAbility } from "../calibration/learner.ts";
import { attemptsOf } from "../calibration/refit/transcript.ts";
import { optionsChosen, type AnswerKey } from "../records/grading.ts";
import { scoreOf } from "../records/outcome.ts";
import type { LearnerResponse } from "../records/response.ts";
import { sessionScore } from "../selection/session.ts";
import type { Catalogue } from "./catalogue.ts";
import { predict } from "./engine.ts";
import type { Log, LogRecord } from "./log.ts";
import { underPresentKey, type KeyHistories } from "./marking.ts";
import { dateOf, historyOf, topicProgress, type TopicProgress } from "./progress.ts";
import type { StoredLearner, Test } from "./stored-learner.ts";
import type { LearnerStores } from "./stores.ts";
import type { StoredResponse } from "./versions.ts";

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
  { learners, cohorts }: LearnerStores,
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

/** A learner in a list. A list of results from last term is of how they did then, unless it is asked for another time. */
export function listedLearner(
  learner: StoredLearner,
  catalogue: Catalogue,
  query: Pick<LearnerQuery, "topics" | "at">,
  at: number,
): LearnerSummary {
  return {
    ...learnerSummary(learner, catalogue, query.at === undefined ? learner.beliefs.lastAt : at),
    ...(query.topics && { topics: topicsOf(learner, catalogue, at) }),
  };
}

export function learnerHistory(
  { id, beliefs }: StoredLearner,
  entries: Float64Array,
  catalogue: Catalogue,
): LearnerHistory {
  const transcript = { entries, start: beliefs.start };
  const attempts = attemptsOf(transcript, (item) =>
    item < catalogue.size ? catalogue.listings[item].keyRevision : -1,
  );
  return { learner: id, history: historyOf(catalogue, transcript, attempts, catalogue.topics) };
}

/** A learner or an item that the bank has not met counts as a newcomer, and is not stored. */
export function predictions({ learners }: LearnerStores, catalogue: Catalogue, pairs: Pair[], at: number): number[] {
  const unknown = new Set(pairs.map(({ item }) => item).filter((item) => catalogue.lacks(item)));
  const newcomer = learners.transient("", newLearner(catalogue.values));
  return catalogue.withStandIns([...unknown], () =>
    pairs.map(({ learner, item }) =>
      predict(catalogue, learners.find(learner) ?? newcomer, catalogue.numbers.get(item)!, at),
    ),
  );
}

export function sessionSummary(learner: string, test: Test, { settings }: Catalogue): SessionSummary {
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
    items: test.items.map(
      ({ item, a, b, c, weight, score, entry, answer, pretest, explore = false, voided = false }) => ({
        id: catalogue.ids[item],
        parameters: { a, b, c },
        weight,
        score,
        answer: entry === undefined ? answer : records.get(entry)?.answer,
        scored: !pretest,
        explore,
        voided,
      }),
    ),
    prior,
    score: ability.mean,
    standard_error: ability.sd,
    ability,
  };
}

const view = evidenceView();

/** A stored response, in a form that gives the same result when it is sent to a copy of the bank. `key` is the present one. */
export function responseView(
  learner: string,
  response: StoredResponse,
  key: AnswerKey,
  histories: KeyHistories,
): LearnerResponse {
  const evidence = underPresentKey(response, histories);
  return { learner, ...asItStands(response.record!, key, evidence ? view.seek(evidence).score : null) };
}

/** An answer takes its option's present letter and its present grade. `score` is null if the response no longer counts. */
function asItStands(
  { chosen, scored: _, ...fields }: LogRecord,
  key: AnswerKey,
  score: number | null,
): Omit<LearnerResponse, "learner"> {
  if (score === null) return { ...fields, void: true };
  if (fields.answer === undefined) return fields;
  const letters = key.options.filter(({ slot }) => chosen?.includes(slot)).map((option) => option.key);
  const moved =
    letters.length === chosen?.length && String(optionsChosen(key.options, fields.answer)) !== String(chosen);
  const answer = moved ? letters.join(",") : fields.answer;
  const graded = !fields.omitted && (fields.graded_by_key || scoreOf(fields) !== score);
  return { ...fields, answer, ...(graded && { score, graded_by_key: true, correct: undefined, marks: undefined }) };
}
