import type { ItemTable } from "../calibration/item-table.ts";
import { averagedSlope } from "../irt/curve.ts";
import { eap, type ScoredItem, STANDARD_NORMAL } from "../irt/eap.ts";
import type { Belief } from "../maths/gaussian.ts";
import type { Settings } from "../records/settings.ts";
import { isNew } from "./new-items.ts";
import { type DoneReason, LONGEST_TEST, type Progress, stopReason } from "./stopping.ts";

/** An item that a test served, with the parameters that it is scored on. */
export interface SessionItem extends ScoredItem {
  item: number;
  /** Set if the item was new when it was served. */
  explore?: true;
  /** Set if it was served only to be measured. Its answer is no part of the test's score. */
  pretest?: true;
  /** Set if its answer was struck out. Its score is then null. */
  voided?: true;
}

/** One learner's test. Plain JSON. */
export interface Session {
  items: SessionItem[];
  /** The score's prior, pinned when the test began. Without one it is the standard normal. */
  prior?: Belief;
  /** When the test began, in epoch milliseconds. */
  began?: number;
  /** The most answers that the test takes, by the settings of its latest selection. */
  longest?: number;
  /** The EAP of the scored items, kept so that a selection need not integrate. */
  ability: Belief;
  /** Items that were answered without being served. They are neither scored nor served. */
  unserved?: number[];
  /** Set once the test counts toward the exposure cap. */
  counted?: true;
  /** Why the test ended, and the cut score at the time. It stays open if only a request's own filters were used up. */
  end?: { reason: DoneReason; cut?: number; open?: true };
}

/** How a test stands. It has a reason once it is over, and a decision if it also has a cut and a scored answer. */
export interface SessionResult extends Progress {
  prior: Belief;
  reason?: DoneReason;
  cut?: number;
  decision?: "pass" | "fail";
}

export function newSession(): Session {
  return { items: [], ability: STANDARD_NORMAL };
}

/** Pins the prior of a test that has served nothing yet. */
export function begin(session: Session, { mean, sd }: Belief, now: number): void {
  session.ability = session.prior = { mean: fiveDigits(mean), sd: fiveDigits(sd) };
  if (!Number.isNaN(now)) session.began = now;
}

export function isPending(served: SessionItem): boolean {
  return served.score === null && !served.voided;
}

export function isClosed(session: Session): boolean {
  return session.end !== undefined && !session.end.open;
}

/** Whether an answer to this item would be taken into the test. */
export function awaits(session: Session, item: number): boolean {
  return !isClosed(session) && !isFull(session) && session.items.some((one) => one.item === item && isPending(one));
}

/** Requests with other filters can leave more items waiting than the test has room for. The first answers fill it. */
function isFull(session: Session): boolean {
  return progressOf(session).length >= (session.longest ?? LONGEST_TEST);
}

export function progressOf({ items, ability }: Session): Progress {
  const answered = items.filter(({ score }) => score !== null);
  return { scored: answered.filter(({ pretest }) => !pretest), length: answered.length, ability };
}

/**
 * Pins an item's parameters. Where its difficulty has an sd, the curve is averaged over that belief: a barely measured
 * item then weighs less, and the standard error stays honest.
 */
export function pin(table: ItemTable, item: number): SessionItem {
  const a = averagedSlope(table.discrimination(item), table.difficultySd(item));
  const [b, c] = [table.difficulty(item), table.guessing(item)];
  const pinned: SessionItem = { item, a: fiveDigits(a), b: fiveDigits(b), c: fiveDigits(c), score: null };
  if (table.marks(item) > 1) pinned.weight = fiveDigits(table.marks(item));
  if (isNew(table, item)) pinned.explore = true;
  return pinned;
}

/** The table holds single precision: this gives back 1.174 for 1.1740000247955322. */
function fiveDigits(value: number): number {
  return Math.round(value * 1e5) / 1e5 + 0;
}

/**
 * Takes the first answer to an item that the test served, and says whether it did. Any other answer leaves the score
 * alone: a second try, one after the test has ended or is full, or one to an item of the learner's own choosing.
 */
export function recordAnswer(session: Session, item: number, score: number): boolean {
  if (isClosed(session)) return false;
  const served = session.items.find((entry) => entry.item === item);
  if (served === undefined) {
    const unserved = (session.unserved ??= []);
    if (!unserved.includes(item) && unserved.length < LONGEST_TEST) unserved.push(item);
  }
  if (served === undefined || !awaits(session, item)) return false;
  served.score = score;
  rescore(session);
  return true;
}

/**
 * Rescores an answered item after its key was corrected, or with null strikes the answer out. An ended test stays ended,
 * but its score and decision follow. Says whether anything changed.
 */
export function correctAnswer(session: Session, item: number, score: number | null): boolean {
  const served = session.items.find((entry) => entry.item === item);
  if (served === undefined || isPending(served) || served.score === score) return false;
  served.score = score;
  if (score === null) served.voided = true;
  else delete served.voided;
  rescore(session);
  return true;
}

function rescore(session: Session): void {
  session.ability = eap(progressOf(session).scored, session.prior);
}

/**
 * A test's score and, once it is over and has a cut score, the side that the score lies on. With the bank's settings, a
 * test is over when its last answer meets the stopping rule, even if nobody has asked for another item since.
 */
export function sessionScore(session: Session, settings?: Pick<Settings, "stop">): SessionResult {
  const progress = progressOf(session);
  let { end } = session;
  if (settings && !end && (isFull(session) || !session.items.some(isPending))) {
    const reason = stopReason(settings.stop, progress);
    end = reason && { reason, cut: settings.stop.cut };
  }
  const result = { ...progress, prior: session.prior ?? STANDARD_NORMAL, reason: end?.reason, cut: end?.cut };
  if (end?.cut === undefined || progress.scored.length === 0) return result;
  return { ...result, decision: session.ability.mean >= end.cut ? "pass" : "fail" };
}
