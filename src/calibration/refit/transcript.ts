import type { Belief } from "../../maths/gaussian.ts";
import { layout } from "../codec/view.ts";
import type { Evidence } from "../evidence.ts";
import { FORM_GROWTH } from "../parameters.ts";

/** A response as the refit reads it. */
const ENTRY = layout([
  "item",
  "score",
  "marks",
  "timeMs",
  "option",
  "keyRevision",
  "slowness",
  // Hints, earlier tries and variant: see `aidOf`.
  "aid",
  // Epoch ms; 0 if unknown.
  "at",
  // Its place in its log.
  "sequence",
  // The highest item number that the log had named by then.
  "newestItem",
  // The place of an earlier response whose outcome this takes the place of; 0 if it is a response itself.
  "amends",
]);

/** For `amends`, where the log does not say: it marks the earliest answer to its item that awaits that, if there is one. */
export const AMENDS_UNNAMED = -1;

/** The `aid` of an amendment that brings no response of its own. */
export const SAME_AID = -1;

export const ENTRY_WIDTH = ENTRY.width;
export const entryView = ENTRY.view;
export type Entry = ReturnType<typeof entryView>;

/** One learner's responses in the order that they were logged. */
export interface Transcript {
  entries: Float64Array;
  cohort?: string;
  /** An ability that the learner was given to start from, on the bank's scale. */
  start?: Belief;
}

const MONTH_MS = 30.44 * 86_400_000;

const entry = entryView();

/** Copies what the refit needs of a row of evidence. The stamps stay behind, as the refit makes its own. */
export function transcribe(evidence: Evidence, to: Entry): void {
  to.item = evidence.item;
  to.score = evidence.score;
  to.marks = evidence.marks;
  to.timeMs = evidence.timeMs;
  to.option = evidence.option;
  to.keyRevision = evidence.keyRevision;
  to.slowness = evidence.slowness;
}

/** A response that counts: the offset of the entry that has its outcome, and its time (0 if unknown) and place. */
export interface Attempt {
  offset: number;
  at: number;
  sequence: number;
  aid: number;
}

/**
 * The responses that count under the items' present keys, in the order that they were given: by date where they have one.
 * An amendment takes the place of the response that it names, which then counts only if the amendment does.
 */
export function attemptsOf({ entries }: Transcript, keyRevisionOf: (item: number) => number): Attempt[] {
  const attempts: Attempt[] = [];
  let superseded: Map<number, Attempt[]> | undefined;
  let [latest, inOrder, amended] = [0, true, false];
  for (let offset = 0; offset < entries.length; offset += ENTRY_WIDTH) {
    const { item, keyRevision, amends, at, sequence, aid } = entry.seek(entries, offset);
    const stands = keyRevision >= 0 && keyRevision === keyRevisionOf(item);
    if (amends > 0) {
      const earlier = attemptAt(attempts, amends);
      if (earlier) earlier.offset = stands ? offset : -1;
      if (earlier && aid !== SAME_AID) earlier.aid = aid;
      amended = true;
      continue;
    }
    if (amends === AMENDS_UNNAMED) {
      const earlier = stands ? superseded?.get(item)?.shift() : undefined;
      if (earlier) earlier.offset = offset;
      if (earlier || !stands) continue;
    }
    const attempt = { offset: stands ? offset : -1, at, sequence, aid };
    attempts.push(attempt);
    if (!stands) ((superseded ??= new Map()).get(item) ?? superseded.set(item, []).get(item)).push(attempt);
    if (at > 0 && at < latest) inOrder = false;
    latest = Math.max(latest, at);
  }
  const standing = superseded || amended ? attempts.filter(({ offset }) => offset >= 0) : attempts;
  return inOrder ? standing : byDate(standing);
}

/** By bisection, as attempts are in the log's order. */
function attemptAt(attempts: Attempt[], sequence: number): Attempt | undefined {
  let [low, high] = [0, attempts.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (attempts[middle].sequence < sequence) low = middle + 1;
    else high = middle;
  }
  return attempts[low]?.sequence === sequence ? attempts[low] : undefined;
}

/** A response without a date stays behind the one before it. */
function byDate(attempts: Attempt[]): Attempt[] {
  let date = 0;
  return attempts
    .map((attempt) => ({ attempt, date: (date = attempt.at || date) }))
    .sort((one, other) => one.date - other.date)
    .map(({ attempt }) => attempt);
}

/**
 * The group whose mean a learner starts from: their cohort, or else those who began in the same month and, with `forms`,
 * on the same form. It must never depend on how the learner did.
 */
export function groupOf({ entries, cohort }: Transcript, first: Attempt, forms: boolean): string {
  if (cohort !== undefined) return `cohort ${cohort}`;
  const form = forms ? Math.floor(Math.log(1 + entry.seek(entries).newestItem) / Math.log(FORM_GROWTH)) : "all";
  return `${Math.floor(first.at / MONTH_MS)}/${form}`;
}
