import type { Belief } from "../maths/belief.ts";
import type { ItemTable } from "../calibration/item-table.ts";
import { eap, type ScoredItem } from "../irt/eap.ts";
import { isNew } from "./new-items.ts";
import type { DoneReason, SelectionSettings } from "./selection.ts";
import { LONGEST_TEST, stopReason } from "./stopping.ts";

/** An item that a test served, with the parameters that it is scored on. */
export interface SessionItem extends ScoredItem {
  item: number;
  /** Set if the item was new when it was served. */
  explore?: true;
  /** Set if its answer was struck out. Its score is then null. */
  voided?: true;
}

/** One learner's test. Plain JSON. */
export interface Session {
  items: SessionItem[];
  /** The EAP of `items`, kept so that a selection need not integrate. */
  ability: Belief;
  /** Items that were answered without being served. They are neither scored nor served. */
  unserved?: number[];
  /** Set once the test counts toward the exposure cap. */
  counted?: true;
  /** Why the test ended, and the cut score at the time. It stays open if only a request's own filters were used up. */
  end?: { reason: DoneReason; cut?: number; open?: true };
}

export function newSession(): Session {
  return { items: [], ability: { mean: 0, sd: 1 } };
}

export function isPending(served: SessionItem): boolean {
  return served.score === null && !served.voided;
}

export function isClosed(session: Session): boolean {
  return session.end !== undefined && !session.end.open;
}

/**
 * Pins an item's parameters. Where its difficulty has an sd, the curve is averaged over that belief, which flattens the
 * slope to a / √(1 + π·a²·sd²/8): a barely measured item then weighs less, and the standard error stays honest.
 */
export function pin(table: ItemTable, item: number): SessionItem {
  const slope = table.discrimination(item);
  const a = slope / Math.sqrt(1 + (Math.PI / 8) * (slope * table.difficultySd(item)) ** 2);
  const [b, c] = [table.difficulty(item), table.guessing(item)];
  const pinned: SessionItem = { item, a: fiveDigits(a), b: fiveDigits(b), c: fiveDigits(c), score: null };
  if (isNew(table, item)) pinned.explore = true;
  return pinned;
}

/** The table holds single precision: this gives back 1.174 for 1.1740000247955322. */
function fiveDigits(value: number): number {
  return Math.round(value * 1e5) / 1e5 + 0;
}

/**
 * Scores the first answer to an item that the test served, and says whether it did. Any other answer leaves the score
 * alone: a second try, one after the test has ended, or one to an item of the learner's own choosing.
 */
export function recordAnswer(session: Session, item: number, score: number): boolean {
  if (isClosed(session)) return false;
  const served = session.items.find((entry) => entry.item === item);
  if (served === undefined) {
    const unserved = (session.unserved ??= []);
    if (!unserved.includes(item) && unserved.length < LONGEST_TEST) unserved.push(item);
  }
  if (served === undefined || !isPending(served)) return false;
  served.score = score;
  session.ability = eap(session.items);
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
  session.ability = eap(session.items);
  return true;
}

/**
 * A test's score and, once it is over and has a cut score, the side that the score lies on. With the bank's settings, a
 * test is over when its last answer meets the stopping rule, even if nobody has asked for another item since.
 */
export function sessionScore(
  session: Session,
  settings?: Pick<SelectionSettings, "stop">,
): { ability: Belief; decision?: "pass" | "fail" } {
  const { ability, end, items } = session;
  const answered = items.filter(({ score }) => score !== null).length;
  const stopped = settings && !items.some(isPending) && stopReason(settings.stop, ability, answered);
  const cut = end ? end.cut : stopped ? settings.stop.cut : undefined;
  if (cut === undefined || answered === 0) return { ability };
  return { ability, decision: ability.mean >= cut ? "pass" : "fail" };
}
