/** When a bank refits, and how far. */

/** A busy bank refits once its log has grown by the first share, so the cost for each response is constant. A quiet one needs the second. */
const [BUSY_GROWTH, QUIET_GROWTH] = [0.3, 0.02];
/** From this many entries on, a busy bank's estimates move so little that it waits for its log to double. */
const LARGE_LOG = 100_000;
/** Fewer responses than this say nothing that the fold has not. */
const LEAST_ENTRIES = 30;
/** A quiet bank needs a new response for each so many items, or a lone learner would keep a large bank refitting. */
const QUIET_ITEMS = 1000;
const LEAST_COUNTED = 50;

/** A busy bank's refit starts near its answer, and another will follow. */
export const MOST_SWEEPS = { rough: 4, thorough: 40, placing: 10 };

/** Below this many entries, a refit from nothing takes well under a second. */
export const SMALL_LOG = 10_000;

/** `lengths` counts learners by their responses. */
export function entriesOf(lengths: [responses: number, learners: number][]): number {
  return lengths.reduce((entries, [responses, learners]) => entries + responses * learners, 0);
}

/** How a bank's log stands: its entries, how many the latest refit read, and whether their meaning has changed since. */
export interface Backlog {
  entries: number;
  refitted: number;
  edited: boolean;
  /** Set if the latest refit was a busy bank's, which may have stopped short. */
  rough: boolean;
}

/** A refit also passes over every item, so a busy bank waits until it has as many new responses as it has `items`. */
export function isRefitDue({ entries, refitted, edited, rough }: Backlog, quiet: boolean, items: number): boolean {
  if (entries > 0 && (edited || (quiet && rough))) return true;
  const growth = quiet ? QUIET_GROWTH : refitted < LARGE_LOG ? BUSY_GROWTH : 1;
  return (
    entries >= LEAST_ENTRIES &&
    entries - refitted >= Math.max(1, quiet ? items / QUIET_ITEMS : items, growth * refitted)
  );
}

/** Whether so much of the log awaits a refit that the fold's estimates may be far out. */
export function isProvisional({ entries, refitted }: Backlog): boolean {
  return entries - refitted > 200 && entries > (refitted < LARGE_LOG ? 1.5 : 2.2) * refitted;
}

/**
 * How many of a learner's responses count toward bank-wide values: as many as a twentieth of the learners have, and at
 * least three of them. So a few very long records cannot outweigh the rest. `lengths` counts learners by their responses.
 */
export function countedResponses(lengths: Iterable<[responses: number, learners: number]>): number {
  const longestFirst = [...lengths].sort(([one], [other]) => other - one);
  const learners = longestFirst.reduce((total, [, count]) => total + count, 0);
  let wanted = Math.min(learners, Math.max(3, learners / 20));
  const [length = 0] = longestFirst.find(([, count]) => (wanted -= count) <= 0) ?? [];
  return Math.max(LEAST_COUNTED, length);
}
