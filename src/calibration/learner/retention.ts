import { HALF_LEARNED, HALF_WIDENED, RELEARNING } from "../parameters.ts";

/** How practice goes stale with time away, and how later practice restores it. Kept for each topic, and for all together. */
export interface Retention {
  /** Responses, each counted by its effort. */
  practice: number;
  /** Seconds from the learner's first response to the latest one here. Infinity before any. */
  clock: number;
  /** The time away that practice has not yet made good, in units of `stability`. */
  staleness: number;
  /** Seconds. Right answers after a pause lengthen it, which is the spacing effect. */
  stability: number;
}

function stalenessAt({ practice, clock, staleness, stability }: Retention, now: number): number {
  return now > clock ? staleness + ((practice / (practice + HALF_LEARNED)) * (now - clock)) / stability : staleness;
}

/** The power law of forgetting: the odds of success fall as (1 + t/S)^−forgetting, so the logit's amount is ln(1 + t/S). */
export function faded(retention: Retention, now: number): number {
  return Math.log(1 + stalenessAt(retention, now));
}

/** The share of `absenceVariance` that t seconds since the latest response add to a belief: t / (t + HALF_WIDENED). */
export function widening({ clock }: Retention, now: number): number {
  return now > clock ? (now - clock) / (now - clock + HALF_WIDENED) : 0;
}

/**
 * The spacing effect. A response restores part of what has faded, (1 + t/S) ← (1 + t/S) / r with r = (1 + t/S)^RELEARNING.
 * If it is right, the stability grows by the same factor: S ← S·r.
 */
export function rehearse(retention: Retention, now: number, effort: number, score: number): void {
  const before = 1 + stalenessAt(retention, now);
  const restored = before ** (RELEARNING * effort);
  retention.staleness = before / restored - 1;
  retention.stability *= 1 + score * (restored - 1);
  retention.practice += effort;
  retention.clock = now;
}
