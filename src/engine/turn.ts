import type { NextReply, NextRequest } from "../api/next.ts";
import { Problem } from "../api/problem.ts";
import { clockAt, newLearner } from "../calibration/learner.ts";
import type { Random } from "../maths/random.ts";
import type { LearnerResponse } from "../records/response.ts";
import { confiningTopics } from "../selection/quotas.ts";
import { newSession, sessionScore } from "../selection/session.ts";
import type { Catalogue } from "./catalogue.ts";
import { next } from "./engine.ts";
import { Intake } from "./intake.ts";
import type { StoredLearner } from "./stored-learner.ts";
import type { LearnerStores } from "./stores.ts";

/** One call of `next`. */
export interface Turn {
  learner: string;
  request: NextRequest;
  response?: LearnerResponse;
  /** Set if the caller holds only a learner token. */
  token?: boolean;
  /** The host's time, which the request's `at` overrides. */
  now: number;
  random: Random;
  /** Makes a learner whom the host does not hold, or refuses to. `replayed` says that the response was a duplicate. */
  newcomer?: (replayed: boolean) => StoredLearner | Problem;
}

/**
 * Records a learner's response, if there is one, and chooses their next items. Call it in a transaction, with `unknownItems`
 * registered. A refusal is returned and not thrown, as it leaves nothing to roll back.
 */
export function takeTurn(
  catalogue: Catalogue,
  stores: LearnerStores,
  sums: Float64Array,
  turn: Turn,
): NextReply | Problem {
  const { learner: id, request, response, token = false, random, newcomer } = turn;
  const { learners } = stores;
  const fault = topicsFault(request, catalogue, token) ?? settingsFault(turn, catalogue, stores);
  if (fault) return fault;
  const practice = catalogue.settings.mode === "practice";
  const now = request.at === undefined ? turn.now : Date.parse(request.at);
  const answeredAt = response?.at === undefined ? now : Date.parse(response.at);
  const before = response && practice ? declaredOf(response.item, learners.find(id), catalogue, answeredAt) : undefined;
  const [verdict] = response ? new Intake(catalogue, stores, sums, [response], { servedOnly: token, now }).run() : [];
  if (typeof verdict === "object") return new Problem(verdict.status, `response: ${verdict.detail}`);
  const learner =
    learners.find(id) ?? newcomer?.(verdict === "duplicate") ?? learners.create(id, newLearner(catalogue.values));
  if (learner instanceof Problem) return learner;
  const mastered =
    before && declaredOf(response!.item, learner, catalogue, answeredAt).filter((topic) => !before.includes(topic));
  // A course never comes back to a topic that has crossed the line meanwhile, so it is announced here.
  if (mastered && verdict !== "duplicate" && catalogue.settings.policy === "mastery")
    mastered.push(...catalogue.mastery.declareBegun(learner.beliefs));
  const reply = catalogue.withStandIns(practice ? unknownCandidates(request, catalogue) : [], () =>
    choose(catalogue, stores, learner, { request, token, now, random }),
  );
  if (mastered) reply.mastered = mastered.map((topic) => catalogue.topics[topic]);
  if (response)
    reply.response = verdict === "duplicate" ? { duplicate: true } : { duplicate: false, score: verdict as number };
  return reply;
}

/** What the bank must register before these responses are taken and this request is answered. */
export function unknownItems(
  catalogue: Catalogue,
  responses: LearnerResponse[],
  request?: NextRequest,
): { id: string; topic?: string }[] {
  const unknown = new Map<string, string | undefined>();
  for (const { item, topic } of responses)
    if (catalogue.lacks(item, topic)) unknown.set(item, unknown.get(item) ?? topic);
  // A test's record holds its items by number, so they take room before they are answered.
  if (request && catalogue.settings.mode === "assessment")
    for (const id of unknownCandidates(request, catalogue)) unknown.set(id, unknown.get(id));
  return Array.from(unknown, ([id, topic]) => ({ id, topic }));
}

function numbered(names: string[] | undefined, numbers: Map<string, number>): number[] | undefined {
  return names?.flatMap((name) => numbers.get(name) ?? []);
}

/** Candidates that the bank has not heard of are all alike, so a request needs no more of them than it will be served. */
function unknownCandidates({ candidates, exclude, count = 1 }: NextRequest, catalogue: Catalogue): string[] {
  if (!candidates) return [];
  const excluded = new Set(exclude);
  return [...new Set(candidates.filter((id) => catalogue.lacks(id) && !excluded.has(id)))].slice(0, count);
}

/** A misspelt topic would otherwise read as one that is finished. */
function topicsFault({ topics }: NextRequest, catalogue: Catalogue, token: boolean): Problem | undefined {
  if (topics && token && catalogue.settings.mode === "assessment")
    return new Problem(403, "topics: a learner token cannot choose the topics of a test.");
  const unknown = topics?.find((name) => !catalogue.hasTopic(name));
  if (unknown === undefined) return undefined;
  return new Problem(
    422,
    `topics: no item of this bank has had the topic ${JSON.stringify(unknown)}. Check its spelling.`,
  );
}

/** Settings that name the wrong topics would otherwise end a test with no items, or teach a course out of order. */
function settingsFault(
  { learner, request }: Turn,
  catalogue: Catalogue,
  { learners }: LearnerStores,
): Problem | undefined {
  const { settings, pool, topicSettings } = catalogue;
  if (topicSettings.fault) return new Problem(422, topicSettings.fault);
  if (settings.mode !== "assessment" || request.candidates || request.topics?.length) return undefined;
  const topics = confiningTopics(settings.quotas);
  if (!topics || topics.some((topic) => pool.topics.has(topic))) return undefined;
  const known = learners.find(learner);
  // A test that has begun has run out of items, which is an ending like any other.
  if (known && learners.test(known, request.session)?.items.length) return undefined;
  return new Problem(
    422,
    `The setting quotas names only topics that have no item to serve, such as ${JSON.stringify(catalogue.topics[topics[0]])}. Submit items for them, or name other topics.`,
  );
}

/** The item's topics that the learner has been declared to have mastered, and still has at the time `at`. */
function declaredOf(id: string, learner: StoredLearner | undefined, catalogue: Catalogue, at: number): number[] {
  const item = catalogue.numbers.get(id);
  if (!learner || item === undefined) return [];
  const { beliefs } = learner;
  return catalogue.table.topics[item].filter(
    (topic) =>
      beliefs.mastered.has(topic) && catalogue.mastery.state(beliefs, topic, clockAt(beliefs, at)) === "mastered",
  );
}

/** Selects a learner's next items and notes them as served. */
function choose(
  catalogue: Catalogue,
  { learners, exposure }: LearnerStores,
  learner: StoredLearner,
  { request, token, now, random }: Pick<Turn, "request" | "token" | "now" | "random">,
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
    random,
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
