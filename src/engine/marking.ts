import { evidenceView } from "../calibration/evidence.ts";
import { grade, hasKey, keyCorrected, keyMoved, NO_KEY, optionsChosen, type AnswerKey } from "../records/grading.ts";
import { modulatedMarks, scoreOf } from "../records/outcome.ts";
import type { LogRecord } from "./log.ts";
import type { StoredResponse } from "./versions.ts";

/** An item's present key revision, and the key that it had last under each. */
export interface KeyHistory {
  keyRevision: number;
  keys: AnswerKey[];
}

/** By item. One whose key was never corrected needs none. */
export type KeyHistories = Map<number, KeyHistory>;

/** From the keys of all of an item's revisions, in order. */
export function keyHistory(keyRevision: number, revisions: AnswerKey[]): KeyHistory {
  const keys = [NO_KEY];
  for (const key of revisions.filter((key) => hasKey(key) || key.afresh))
    keys[keys.length - Number(!keyCorrected(keys.at(-1)!, key))] = key;
  return { keyRevision, keys };
}

const view = evidenceView();

/** A response's evidence under its item's present key; undefined if it does not count. */
export function underPresentKey(
  { item, version, record, evidence }: StoredResponse,
  histories: KeyHistories,
): Float64Array | undefined {
  if (version.state) return undefined;
  const history = histories.get(item);
  const { keyRevision, score: given, option } = view.seek(evidence);
  if (!history || keyRevision >= history.keyRevision) return evidence;
  const present = history.keys.at(-1)!;
  // Of an erased learner's answer, only the option that they chose is left.
  const left = option >= 0 ? { answer: "", chosen: [option], score: given } : {};
  const score = rescore(record ?? left, given, history.keys[keyRevision] ?? present, present);
  if (score === null) return undefined;
  const row = evidence.slice();
  view.seek(row).keyRevision = history.keyRevision;
  // An answer that named no option then may name one now.
  const named = record?.answer === undefined || record.chosen ? [] : optionsChosen(present.options, record.answer);
  if (named.length === 1) view.option = named[0];
  if (score !== given) [view.score, view.marks] = [score, modulatedMarks({ ...record, marks: undefined }, score)];
  return row;
}

/**
 * The score, under the key of `now`, of a response that was given `score` under the key of `then`. An answer is graded
 * again, unless its sender marked it otherwise than the key did, as with half marks. A score that has no answer to grade
 * is set aside (null) for as long as the key is another one.
 */
function rescore(record: Partial<LogRecord>, score: number, then: AnswerKey, now: AnswerKey): number | null {
  if (record.omitted) return 0;
  const { answer, chosen = [] } = record;
  if (answer === undefined || (chosen.length > 0 && now.options.length === 0))
    return keyMoved(then, now) ? null : score;
  const ownMark = !record.graded_by_key && scoreOf(record) !== undefined && score !== grade(then, answer, chosen);
  return ownMark ? score : grade(now, answer, chosen);
}
