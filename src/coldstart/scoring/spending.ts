/** A bank's account of the tokens that it has spent. */
import { clamp } from "../../maths/clamp.ts";

export const DAY_MS = 86_400_000;

export interface Spending {
  /** In days since 1970, UTC. */
  day: number;
  today: number;
  total: number;
  /** Over the requests that were answered. */
  paid?: Partial<Record<"trace" | "rating", { tokens: number; count: number }>>;
}

/** Until both have been paid for, a rating is taken to cost this share of a trace. */
const ASSUMED_RATING_COST = 0.5;

/** The account as it stands at `now`, which may be on a later day. */
export function spendingAt(stored: Spending | undefined, now: number): Spending {
  const day = Math.floor(now / DAY_MS);
  return { total: 0, ...stored, day, today: stored?.day === day ? stored.today : 0 };
}

/** `answered` is left out for a request that failed. */
export function charge(spending: Spending, tokens: number, answered?: "trace" | "rating"): Spending {
  const charged = { ...spending, today: spending.today + tokens, total: spending.total + tokens };
  if (!answered) return charged;
  const before = spending.paid?.[answered] ?? { tokens: 0, count: 0 };
  return {
    ...charged,
    paid: { ...spending.paid, [answered]: { tokens: before.tokens + tokens, count: before.count + 1 } },
  };
}

/** A rating's mean cost as a share of a trace's. */
export function ratingCost({ paid: { trace, rating } = {} }: Spending): number {
  if (!trace?.tokens || !rating) return ASSUMED_RATING_COST;
  return clamp(rating.tokens / rating.count / (trace.tokens / trace.count), 0.01, 100);
}
